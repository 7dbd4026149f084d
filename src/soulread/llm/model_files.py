"""The files that make up a model, found without loading it."""

from contextlib import suppress
from pathlib import Path

from huggingface_hub import try_to_load_from_cache

from soulread.core.errors import SoulreadError
from soulread.core.files import read_json

# A fine-tuned folder holds only the weights that were trained, and names the model that they belong to.
TUNED_FORMAT = 1
TUNED_INDEX = "tuned.json"
TUNED_WEIGHTS = "tuned.safetensors"


def lineage(name: str) -> list[str]:
    """The model, its base if it is a fine-tuned folder, and so on down to a whole Hugging Face model."""
    names = [name]
    while (path := Path(names[-1]) / TUNED_INDEX).is_file():
        index = read_json(path)
        if not isinstance(index, dict) or index.get("format") != TUNED_FORMAT or "base" not in index:
            raise SoulreadError(f"{path} is not in format {TUNED_FORMAT}, which this release reads.")
        if (base := str(index["base"])) in names:
            raise SoulreadError(f"{path} names {base} as its base, which leads back to the same folder.")
        names.append(base)
    return names


def model_files(name: str) -> list[Path]:
    """Every file of the model and its bases that is on this machine, in a folder or the hub's cache."""
    return [file for model in lineage(name) if (folder := _folder(model)) for file in folder.glob("*")]


def _folder(name: str) -> Path | None:
    if Path(name).is_dir():
        return Path(name)
    with suppress(ValueError):  # A server's name for a model need not be a valid name on the hub.
        if isinstance(config := try_to_load_from_cache(name, "config.json"), str):
            return Path(config).parent
    return None
