"""A chat back end that runs a Hugging Face model in this process."""

from functools import cached_property
from typing import Any

import torch

from soulread.llm.chat import PLAIN_SAMPLING, ChatError, Reply, Request, Token
from soulread.llm.loading import load_model
from soulread.llm.one_token import speed_single_tokens


class LocalChat:
    """Loads the model at the first request, so that a run served from the cache never does."""

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        model, tokenizer = load_model(self.name)
        if tokenizer.chat_template is None:
            raise ChatError(f"The model {self.name!r} has no chat template. Choose an instruction-tuned one.")
        speed_single_tokens(model)
        return model, tokenizer

    def complete(self, request: Request) -> list[Reply]:
        model, tokenizer = self._loaded
        prompt = tokenizer.apply_chat_template(
            request.messages, add_generation_prompt=True, return_tensors="pt", return_dict=True
        ).to(model.device)
        sampling: dict[str, Any] = {"do_sample": False, "repetition_penalty": 1.0}
        if request.temperature > 0:
            sampling = {"do_sample": True, "temperature": request.temperature, **PLAIN_SAMPLING, "top_k": 0}
        with torch.random.fork_rng(), torch.inference_mode():
            torch.manual_seed(request.seed)
            output = model.generate(
                **{name: tensor.repeat(request.n, 1) for name, tensor in prompt.items()},
                **sampling,
                max_new_tokens=request.max_tokens,
                return_dict_in_generate=True,
                output_logits=request.top_logprobs is not None,
            )
        end = model.generation_config.eos_token_id
        ends = end if isinstance(end, list) else [end]
        replies = []
        for row, ids in enumerate(output.sequences[:, prompt["input_ids"].shape[1] :].tolist()):
            finish_reason = "stop" if set(ids) & set(ends) else "length"
            ids = ids[: next((place for place, token in enumerate(ids) if token in ends), len(ids))]
            tokens = None
            if request.top_logprobs is not None:
                steps = zip(ids, output.logits, strict=False)
                tokens = [self._token(token, logits[row], request.top_logprobs) for token, logits in steps]
            replies.append(Reply(tokenizer.decode(ids, skip_special_tokens=True), tokens, finish_reason))
        return replies

    def _token(self, token: int, logits: torch.Tensor, alternatives: int) -> Token:
        decode, logprobs = self._loaded[1].decode, logits.float().log_softmax(-1)
        likeliest = logprobs.topk(alternatives).indices.tolist()
        return Token(
            decode([token]), float(logprobs[token]), {decode([i]): float(logprobs[i]) for i in likeliest}
        )
