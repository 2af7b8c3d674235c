"""The tutorial and the example package, installed and run as their readers would."""

import json
import re
import shlex
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_tutorial_goes_from_an_empty_folder_to_changed_verdicts(
    natproof, install, python, site, tmp_path
):
    page = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    tutorial = page.split("\n## Tutorial\n")[1].split("\n## ")[0]
    folder, verdicts, passed = tmp_path / "empty", [], ""
    folder.mkdir()
    for name, language, code in re.findall(r"(?:`([\w./]+)`:\n\n)?```(\w+)\n(.*?)```", tutorial, re.DOTALL):
        if language != "sh":
            (folder / name).parent.mkdir(exist_ok=True)
            with (folder / name).open("a", encoding="utf-8") as file:
                file.write(code)
            continue
        for line in code.splitlines():
            command, _, verdict = line.partition("  # ")
            if command == "pip install .":
                install(folder)
            elif command == "pytest":
                passed = python("pytest", cwd=folder)
            else:
                program, *arguments = shlex.split(command)
                done = natproof(*arguments, "--format", "json", env={"PYTHONPATH": site}, cwd=folder)
                assert (program, json.loads(done.stdout)["verdict"]) == ("natproof", verdict), line
                verdicts.append(verdict)
    assert set(verdicts) == {"SUPPORTS", "REFUTES", "NOT ENOUGH INFO"}
    assert "2 passed" in passed


def test_the_example_package_installs_and_passes_its_own_tests(natproof, install, python, site, tmp_path):
    folder = shutil.copytree(ROOT / "examples" / "natproof-pharmacy", tmp_path / "example")
    install(folder)
    assert "2 passed" in python("pytest", cwd=folder)
    prove, relate = re.findall(r"^natproof (.*)", (folder / "README.md").read_text(), re.MULTILINE)
    result = json.loads(natproof(*shlex.split(prove), "--format", "json", env={"PYTHONPATH": site}).stdout)
    assert (result["verdict"], result["prover"]) == ("SUPPORTS", "wordwise")
    assert (result["steps"][-1]["source"], result["steps"][-1]["op"]) == ("pharmacy", "<")
    assert "0.80" in natproof(*shlex.split(relate), env={"PYTHONPATH": site}).stdout
