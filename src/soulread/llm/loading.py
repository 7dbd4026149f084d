"""Load a causal language model by its Hugging Face name or from a folder, on CUDA if there is one."""

from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import hf_hub_download
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from soulread.core.errors import SoulreadError
from soulread.core.files import read_json, replacing, write_json
from soulread.core.provenance import content_hash

# A fine-tuned folder holds only the weights that were trained, and names the model that they belong to.
TUNED_FORMAT = 1
TUNED_INDEX = "tuned.json"
TUNED_WEIGHTS = "tuned.safetensors"


def default_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def fastest_dtype(device: str) -> torch.dtype:
    """bfloat16 where the processor has instructions for it; elsewhere it is slower than float32."""
    native = torch.cuda.is_bf16_supported() if device == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def load_model(name: str, dtype: str = "auto", device: str | None = None) -> tuple[Any, Any]:
    """The model, in evaluation mode, and its tokenizer. Only safetensors weights are read."""
    if (Path(name) / TUNED_INDEX).is_file():
        return _load_tuned(Path(name), dtype, device)
    device = device or default_device()
    transformers.logging.disable_progress_bar()
    precision = fastest_dtype(device) if dtype == "auto" else getattr(torch, dtype)
    model = _from_pretrained(transformers.AutoModelForCausalLM, name, dtype=precision, use_safetensors=True)
    return model.to(device).eval(), load_tokenizer(name)


def load_tokenizer(name: str) -> Any:
    return _from_pretrained(transformers.AutoTokenizer, name)


def model_version(name: str) -> str:
    """The hub's commit of a model, or the hash of a folder's files."""
    if Path(name).is_dir():
        return content_hash(Path(name))
    _from_pretrained(transformers.AutoConfig, name)  # Downloads the file, or says why it cannot.
    # The hub's cache keeps each commit's files in a folder of that name.
    return Path(hf_hub_download(name, transformers.CONFIG_NAME, local_files_only=True)).parent.name


def _from_pretrained(loader: Any, name: str, **options: Any) -> Any:
    try:
        return loader.from_pretrained(name, trust_remote_code=False, **options)
    # The hub's client, transformers and safetensors share no base class for their errors.
    except Exception as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise SoulreadError(f"Cannot download or load the model {name!r}: {cause}") from None


def save_tuned(folder: Path, base: str, weights: dict[str, torch.Tensor]) -> None:
    with replacing(folder) as scratch:
        write_json(scratch / TUNED_INDEX, {"format": TUNED_FORMAT, "base": base})
        save_file({name: weight.detach().cpu() for name, weight in weights.items()}, scratch / TUNED_WEIGHTS)


def tuned_blocks(folder: Path) -> int | None:
    """How many top blocks a fine-tuned folder holds. None for a whole Hugging Face model."""
    if not (folder / TUNED_WEIGHTS).is_file():
        return None
    with safe_open(folder / TUNED_WEIGHTS, "pt") as weights:
        return len({next(filter(str.isdigit, name.split("."))) for name in weights.keys()})  # noqa: SIM118


def apply_tuned(model: Any, folder: Path) -> None:
    """Overwrite a loaded model's weights with those of a fine-tuned folder."""
    try:
        strangers = model.load_state_dict(load_file(folder / TUNED_WEIGHTS), strict=False).unexpected_keys
    except (OSError, RuntimeError, SafetensorError) as error:
        raise SoulreadError(f"Cannot load the weights in {folder}: {str(error).splitlines()[0]}") from None
    if strangers:
        raise SoulreadError(f"{folder} holds {strangers[0]}, which its base model does not have.")


def _load_tuned(folder: Path, dtype: str, device: str | None) -> tuple[Any, Any]:
    index = read_json(folder / TUNED_INDEX)
    if not isinstance(index, dict) or index.get("format") != TUNED_FORMAT or "base" not in index:
        raise SoulreadError(
            f"{folder / TUNED_INDEX} is not in format {TUNED_FORMAT}, which this release reads."
        )
    model, tokenizer = load_model(str(index["base"]), dtype, device)
    apply_tuned(model, folder)
    return model, tokenizer
