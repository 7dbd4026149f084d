"""Load a causal language model by its Hugging Face name or from a folder, on CUDA if there is one."""

import os
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import hf_hub_download
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from soulread.core.errors import SoulreadError
from soulread.core.files import replacing, write_json
from soulread.core.memory import keep_freed_memory
from soulread.core.provenance import content_hash
from soulread.llm.architecture import find_blocks
from soulread.llm.model_files import TUNED_FORMAT, TUNED_INDEX, TUNED_WEIGHTS, lineage


def default_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def use_processor(threads: int, device: str) -> None:
    """For the rest of this process. Call it before any model is loaded."""
    torch.set_num_threads(threads)
    keep_freed_memory()
    if device == "cpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""


def fastest_dtype(device: str) -> torch.dtype:
    """bfloat16 where the processor has instructions for it; elsewhere it is slower than float32."""
    native = (
        torch.cuda.is_bf16_supported(including_emulation=False)
        if device == "cuda"
        else torch.cpu.get_capabilities().get("avx512_bf16")
    )
    return torch.bfloat16 if native else torch.float32


def load_model(name: str, dtype: str = "auto", device: str | None = None) -> tuple[Any, Any]:
    """The model, in evaluation mode, and its tokenizer. Only safetensors weights are read."""
    *tuned, base = lineage(name)
    device = device or default_device()
    transformers.logging.disable_progress_bar()
    precision = fastest_dtype(device) if dtype == "auto" else getattr(torch, dtype)
    options = {"dtype": precision, "use_safetensors": True, "output_loading_info": True}
    model, report = _from_pretrained(transformers.AutoModelForCausalLM, base, **options)
    if missing := report["missing_keys"]:  # transformers fills these with random numbers.
        raise SoulreadError(
            f"The model {base!r} has no weights for {min(missing)}. Is it a whole language model?"
        )
    for folder in reversed(tuned):
        apply_tuned(model, Path(folder))
    return model.to(device).eval(), load_tokenizer(base)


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
    return len(set(map(_block, _tuned_weights(folder))))


def _tuned_weights(folder: Path) -> dict[str, torch.Tensor]:
    try:
        return load_file(folder / TUNED_WEIGHTS)
    except (OSError, SafetensorError) as error:
        raise SoulreadError(f"Cannot load the weights in {folder}: {error}") from None


def apply_tuned(model: Any, folder: Path) -> None:
    """Overwrite a loaded model's top blocks with those of a fine-tuned folder."""
    weights = _tuned_weights(folder)
    try:
        foreign = model.load_state_dict(weights, strict=False).unexpected_keys
    except RuntimeError as error:
        cause = " ".join(line.strip() for line in str(error).splitlines()[:2])
        raise SoulreadError(f"Cannot load the weights in {folder}: {cause}") from None
    if foreign:
        raise SoulreadError(f"{folder} holds {foreign[0]}, which its base model does not have.")
    top = set(find_blocks(model)[1][-max(1, len(set(map(_block, weights)))) :].parameters())
    for name in (name for name, weight in model.named_parameters() if weight in top):
        if name not in weights:
            raise SoulreadError(f"{folder} lacks {name}: it is incomplete, or belongs to another base model.")
        if not weights[name].isfinite().all():
            raise SoulreadError(f"{folder} holds NaN or infinity in {name}. Its training diverged.")


def _block(weight: str) -> str:
    return next(filter(str.isdigit, weight.split(".")), "")
