from pathlib import Path

import deepeval
import pytest
from deepeval.dataset import EvaluationDataset
from deepeval.errors import MissingTestCaseParamsError
from deepeval.evaluate import AsyncConfig, DisplayConfig
from deepeval.test_case import ConversationalTestCase, LLMTestCase, ToolCall, Turn
from deepeval.test_case.llm_test_case import RetrievedContextData
from deepeval.test_run.cache import Cache

from natproof import Engine
from natproof.formats.records import read_answers
from natproof_plugins.integrations.deepeval import ConversationGroundednessMetric, GroundednessMetric

TABLE = "| depot | vans |\n|---|---|\n| Leeds | 4 |"
CONTEXTS = ["The depot opened in 1998.", TABLE, "Fleet | Acme\nThe depot has 9 trucks."]
OUTPUTS = ["1998", "The depot opened in 1998. The depot has 12 trucks.", "Hello!"]
QUESTION = "When did the depot open?"


def case(output, contexts=CONTEXTS):
    return LLMTestCase(input=QUESTION, actual_output=output, retrieval_context=contexts)


def read(path):
    return [(r.answer, [passage.text for passage in r.contexts], r.question) for r in read_answers(path)]


@pytest.mark.parametrize("run_async", [True, False])
def test_evaluate_needs_no_language_model_and_its_saved_run_is_read(engine, run_async):
    result = deepeval.evaluate(
        [case(output) for output in OUTPUTS],
        [GroundednessMetric(0.8, engine)],
        async_config=AsyncConfig(run_async=run_async),
        display_config=DisplayConfig(show_indicator=False, print_results=False, results_folder="runs"),
    )
    found = {each.actual_output: (each.metrics_data[0].score, each.success) for each in result.test_results}
    assert [found[output] for output in OUTPUTS] == [(1, True), (0.5, False), (1, True)]
    [saved] = Path("runs").glob("*.json")
    assert sorted(read(saved)) == sorted((output, CONTEXTS, QUESTION) for output in OUTPUTS)


def test_assert_test_fails_with_the_evidence(engine):
    with pytest.raises(AssertionError, match=r"(?s)Groundedness.*12 trucks.*has 9 trucks"):
        deepeval.assert_test(case(OUTPUTS[1]), [GroundednessMetric(engine=engine)])


def test_a_case_without_contexts_is_an_error(engine):
    lacking = LLMTestCase(input=QUESTION, actual_output="1998", context=["The depot opened in 1998."])
    with pytest.raises(MissingTestCaseParamsError, match="no contexts"):
        GroundednessMetric(engine=engine).measure(lacking)


@pytest.mark.parametrize("form", ["json", "jsonl", "csv"])
def test_what_it_saves_is_read(engine, form):
    sourced = case("Yes.", [RetrievedContextData(source="a.md", context="One.\nTwo."), "Three."])
    data = EvaluationDataset()
    data.test_cases = [*map(case, OUTPUTS), sourced]
    path = data.save_as(form, ".", include_test_cases=True)
    assert read(path)[:3] == [(output, CONTEXTS, QUESTION) for output in OUTPUTS]
    [*_, last], [checked] = read_answers(path), engine.verify_many([sourced])
    assert [(p.title, p.text) for p in last.contexts] == [("a.md", "One.\nTwo."), (None, "Three.")]
    assert checked.evidence == last.contexts


def test_the_cache_tells_apart_metrics_that_may_score_differently(engine):
    plain, same = GroundednessMetric(engine=engine), GroundednessMetric(engine=engine)
    cited = GroundednessMetric(engine=engine, citations=True)
    other = GroundednessMetric(engine=Engine("symbolic", without=["wordnet"]))
    saved = Cache.create_metric_configuration(plain)
    assert [Cache.same_metric_configs(each, saved) for each in (same, cited, other)] == [True, False, False]


@pytest.mark.parametrize(
    ("answer", "score"), [("The depot has 9 trucks.", 1), ("The depot has 12 trucks.", 0)]
)
def test_a_conversation_is_scored_by_its_last_turn(engine, answer, score):
    called = [ToolCall(name="get_fleet", output="The depot has 9 trucks.")]
    turns = [
        Turn(role="user", content="The depot has 12 trucks."),
        Turn(role="assistant", content=answer, tools_called=called),
    ]
    metrics, quiet = [ConversationGroundednessMetric(engine=engine)], DisplayConfig(print_results=False)
    [result] = deepeval.evaluate(
        [ConversationalTestCase(turns=turns)], metrics, display_config=quiet
    ).test_results
    assert (result.metrics_data[0].score, result.success) == (score, bool(score))
    messages = [{"role": "system", "content": "The depot has 9 trucks."}]
    single = LLMTestCase(input="Tell me of the depot.", actual_output=answer, metadata={"messages": messages})
    assert GroundednessMetric(engine=engine).measure(single) == score
