import pytest

from soulread.llm.chat import ChatConfig, Request
from soulread.llm.chat_cache import open_chat


@pytest.mark.slow
def test_a_real_openai_compatible_server_answers(chat_server):
    model, url = chat_server
    chat = open_chat(ChatConfig(model=model, url=url, key_variable="TEST_KEY", attempts=2, timeout=120))
    question = [{"role": "user", "content": "What is the capital of France?"}]
    replies = chat.complete(Request(question, max_tokens=12, n=2))
    assert ["Paris" in reply.text for reply in replies] == [True, True]
