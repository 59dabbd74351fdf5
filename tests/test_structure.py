"""What import-linter cannot see: names in strings, and what a process really loads."""

import ast
import re
import subprocess
import sys
from importlib import metadata
from typing import get_type_hints

import pytest

from core import cli, lazy
from core.background import jobs, worker
from core.training.recipes import RECIPES
from tests.support.browser import ROOT

SOURCE = [ROOT / "app.py", *(ROOT / "core").rglob("*.py"), *(ROOT / "pages").rglob("*.py")]


def imports(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


@pytest.mark.parametrize("kind", jobs.Kind)
def test_each_kind_of_job_has_a_function_that_declares_its_request(kind):
    assert list(get_type_hints(lazy.resolve(worker.FUNCTIONS[kind]))) == ["request", "reporter", "return"]


def test_recipes_and_commands_resolve():
    top = cli.parser()
    commands = [top, *top._subparsers._group_actions[0].choices.values()]
    names = [*(recipe.learn for recipe in RECIPES.values()), *(command.get_default("run") for command in commands)]
    assert len(names) > len(RECIPES) + 5 and all(callable(lazy.resolve(name)) for name in names)


def test_pages_and_files_that_are_named_in_strings_exist():
    named = {name for file in SOURCE for name in re.findall(r'"(pages/[\w/.]+)"', file.read_text("utf-8"))}
    assert "pages/train.py" in named and not [name for name in named if not (ROOT / name).exists()]


def test_core_never_names_itself_so_that_it_can_be_a_subpackage():
    assert not [file for file in (ROOT / "core").rglob("*.py") if "core" in imports(file)]


def test_every_library_that_is_imported_is_declared():
    def plain(name):
        return re.match(r"[\w-]+", name)[0].lower().replace("_", "-")

    declared, providers = (
        set(map(plain, (ROOT / "requirements.txt").read_text("utf-8").split())),
        metadata.packages_distributions(),
    )
    ours = {"core", "pages", "IPython"}  # the last only inside a notebook, which has it
    used = {name for file in SOURCE for name in imports(file)} - sys.stdlib_module_names - ours
    assert "pandas" in used and not {name for name in used if not declared & set(map(plain, providers[name]))}


def test_the_app_and_the_api_load_no_tensorflow():
    script = (
        "import app, core.api, importlib, pkgutil, sys\n"
        "for module in pkgutil.walk_packages(['pages/parts'], 'pages.parts.'):\n"
        "    importlib.import_module(module.name)\n"
        "sys.exit('tensorflow' in sys.modules or 'pages.parts.learn.inside' not in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0
