"""Commands on language models."""

from typing import Any

import click

import soulread
from soulread.cli.output import json_option, show


@click.command()
@click.argument("game")
@click.option(
    "--model", required=True, help="A Hugging Face name or folder, or with --url the server's name."
)
@click.option("--out", required=True, metavar="FILE", help="The policy file to write.")
@click.option("--url", help="An OpenAI-compatible base URL, such as vLLM's. The key is SOULREAD_API_KEY.")
@click.option("--style", help="Tell the model that the opponent has this style.")
@click.option("--play", default="sampled", show_default=True, help="sampled or likeliest.")
@click.option("--prompt", help="compact or full.  [default: llm.prompt]")
@click.option("--max-reply-tokens", type=int, help="[default: llm.max_reply_tokens]")
@click.option("--samples", default=0, help="Replies to each prompt, for a server with no log-probabilities.")
@click.option("--concurrency", default=4, show_default=True, help="Requests in flight at once.")
@click.option(
    "--allow-unanswered", is_flag=True, help="Play empty or cut-off replies at random; do not stop."
)
@json_option
def tabulate(as_json: bool, **options: Any) -> None:
    """Ask a language model once for each situation of GAME, and write what it plays."""
    show(soulread.tabulate(**options), as_json)


@click.command("check-gpu")
@json_option
def check_gpu(as_json: bool) -> None:
    """Try both trainers on this machine's GPU, with no download; exit 1 if one fails."""
    checks = soulread.check_gpu()
    show(checks, as_json)
    if any(check["result"] == "failed" for check in checks):
        raise SystemExit(1)
