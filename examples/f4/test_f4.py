from retriever import answer


def test_ask(f4):
    log = f4.record(answer(f4.question, f4.profile, seed=f4.run))
    assert log.is_file()
