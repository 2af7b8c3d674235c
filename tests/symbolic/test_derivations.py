from natproof import Mutation, NatOp, Span
from natproof_plugins.provers.derivations import Derivation, choose


def derivation(op, *, sound):
    return Derivation([Mutation(Span(0, 1, "a"), Span(0, 1, "b", 0), NatOp(op))], sound)


def test_a_sound_derivation_wins_whatever_its_place_or_verdict():
    likely, fallacy, refuted = (
        derivation("<", sound=False),
        derivation("#", sound=True),
        derivation("|", sound=True),
    )
    assert choose([likely, fallacy]) == choose([fallacy, likely]) == fallacy
    assert choose([likely, fallacy, refuted]) == refuted
    assert choose([derivation("#", sound=False), likely]) == likely
    assert choose([]) is None


def test_sound_derivations_that_disagree_are_not_final():
    assert not choose([derivation("<", sound=True), derivation("|", sound=True)]).sound
