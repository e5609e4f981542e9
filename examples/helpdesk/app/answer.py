"""Answer one question from the FAQ, with any client that has OpenAI's interface."""

from pathlib import Path

ROOT = Path(__file__).parent.parent


def answer(client, question):
    system = (ROOT / "app/prompt.txt").read_text("utf-8") + (ROOT / "data/faq.jsonl").read_text("utf-8")
    messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]
    reply = client.chat.completions.create(model="gpt-4o-mini", messages=messages, temperature=0.2)
    return reply.choices[0].message.content
