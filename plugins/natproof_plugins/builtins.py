"""Registers every built-in by import path, so that none is imported until a run selects it."""

from natproof import Register, hookimpl


@hookimpl
def register_sources(register: Register) -> None:
    register("lexical", "natproof_plugins.sources.lexical:Lexical")
    register("quantities", "natproof_plugins.sources.quantities:Quantities")
    register("wordnet", "natproof_plugins.sources.wordnet:WordNet")
    register("ppdb", "natproof_plugins.sources.ppdb:Ppdb")
    register("wikidata", "natproof_plugins.sources.wikidata:Wikidata")
    register("glossary", "natproof_plugins.sources.glossary:Glossary")
    register("ontology", "natproof_plugins.sources.ontology:Ontology")


@hookimpl
def register_provers(register: Register) -> None:
    register("symbolic", "natproof_plugins.provers.symbolic:Symbolic")
    register("lattice", "natproof_plugins.provers.lattice:Lattice")
    register("hybrid", "natproof_plugins.provers.hybrid:Hybrid")
    register("seq2seq", "natproof_plugins.provers.seq2seq:Seq2Seq")
    register("qa", "natproof_plugins.provers.qa:QA")


@hookimpl
def register_parts(register: Register) -> None:
    register("chunker", "natproof_plugins.provers.qa.chunker:PhraseChunker")
    register("aligner", "natproof_plugins.provers.qa.aligner:WordAligner")
    register("judge", "natproof_plugins.provers.qa.judges:judge")
    register("chat", "natproof_plugins.models.chat:ChatClient")


@hookimpl
def register_analyzers(register: Register) -> None:
    register("english", "natproof_plugins.english:English")
    register("cues", "natproof_plugins.english:Cues")


@hookimpl
def register_retrievers(register: Register) -> None:
    register("bm25", "natproof_plugins.retrieval:Bm25")


@hookimpl
def register_readers(register: Register) -> None:
    for name in (
        "Pdf",
        "Word",
        "Excel",
        "PowerPoint",
        "Csv",
        "Html",
        "Mail",
        "Rst",
        "Yaml",
        "Toml",
        "Ini",
        "Xml",
    ):
        register(name.lower(), f"natproof_plugins.readers:{name}")


@hookimpl
def register_baselines(register: Register) -> None:
    register("nli", "natproof_plugins.baseline:NliClassifier")


@hookimpl
def register_commands(register: Register) -> None:
    register("annotate", "natproof_plugins.commands.annotation.command:annotate")
    register("negation", "natproof_plugins.commands.negation.command:negation")
