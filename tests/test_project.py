"""Rules that hold for the project as a whole."""

import ast
import graphlib
import importlib
import inspect
import pkgutil
import re
import sys
import tomllib
from pathlib import Path

import nbformat
import numpy as np
import pytest

import texture_lib as tl

ROOT = Path(__file__).resolve().parents[1]
LAYERS = [
    "cache",
    "files",
    "parallel",
    "core",
    "photographs",
    "datasets",
    "methods",
    "library",
    "sklearn",
    "evaluation",
    "plots",
    "app",
]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    package, later = ROOT / "texture_lib", LAYERS[LAYERS.index(layer) + 1 :]
    files = [*package.glob(f"{layer}.py"), *package.glob(f"{layer}/**/*.py")]
    barred = [f"texture_lib.{name}" for name in later] + ["matplotlib"] * ("plots" in later)
    assert files and not [name for path in files for name in imports(path) if name.startswith(tuple(barred))]


def test_no_imports_form_a_circle():
    files = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): path
        for path in ROOT.glob("texture_lib/**/*.py")
    }
    files = {name.removesuffix(".__init__"): path for name, path in files.items()}

    def module_of(name):
        return name if name in files else name.rpartition(".")[0]

    graph = {name: {module_of(each) for each in imports(path)} & files.keys() for name, path in files.items()}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(files)


@pytest.mark.parametrize("path", sorted(ROOT.glob("benchmarks/*.py")), ids=lambda path: path.stem)
def test_benchmarks_import(path):
    assert importlib.import_module(path.stem).__doc__


def functions_in(thing):
    """Our public functions in a module or class, and in a module's classes."""
    for name in getattr(thing, "__all__", None) or [name for name in dir(thing) if name[0] != "_"]:
        member = getattr(thing, name)
        module = getattr(member, "__module__", None) or ""
        imported = inspect.ismodule(thing) and not hasattr(thing, "__all__") and module != thing.__name__
        if module.startswith("texture_lib") and not imported:
            yield from (
                functions_in(member) if inspect.isclass(member) else filter(inspect.isroutine, [member])
            )


@pytest.mark.parametrize(
    "name", re.findall(r"auto\w+:: (\S+)", (ROOT / "book/reference.md").read_text("utf-8"))
)
def test_all_in_the_reference_documents_its_parameters(name):
    shown = pkgutil.resolve_name(name)
    functions = [each for each in functions_in(shown) if callable(each)]
    assert functions or inspect.isclass(shown)
    for function in functions:
        section = inspect.getdoc(function).partition("Parameters\n---")[2].partition("Returns\n---")[0]
        documented = re.findall(r"\w+", " ".join(re.findall(r"^\**\w[\w, *]*", section, re.M)))
        assert set(inspect.signature(function).parameters) <= {"self", *documented}, function


def test_the_dependencies_are_just_what_the_library_imports():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    required = project["dependencies"] + extras["deep"] + extras["app"]
    modules = {"pillow": "pil", "pywavelets": "pywt", "scikit_image": "skimage", "scikit_learn": "sklearn"}
    declared = [line.split(">")[0].lower().replace("-", "_") for line in required]
    used = {name.split(".")[0] for path in ROOT.glob("texture_lib/**/*.py") for name in imports(path)}
    used -= {*sys.stdlib_module_names, "texture_lib"}
    used |= {"ipykernel", "imageio"}  # Voilà starts the first, and lessons write animations with the second
    assert {name.lower() for name in used} == {modules.get(name, name) for name in declared}


def test_a_plain_install_needs_no_widgets():
    package, extra = ROOT / "texture_lib", ("anywidget", "IPython", "ipywidgets", "traitlets", "voila")
    pages = {*package.glob("plots/**/*.py"), *package.glob("app/workbench/*.py"), package / "app/serve.py"}
    plain = set(package.glob("**/*.py")) - pages
    assert not [(path.name, name) for path in plain for name in imports(path) if name.startswith(extra)]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebooks_are_saved_executed_and_small(path):
    """nbval compares nothing in a cell that was saved without running."""
    notebook = nbformat.read(path, 4)
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    assert path.stat().st_size < 1e6 and "widgets" not in notebook.metadata


def pages():
    found = {path: path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("[a-z]*/*.md")]}
    return found | {
        path: "\n".join(cell.source for cell in nbformat.read(path, 4).cells) for path in NOTEBOOKS
    }


def test_no_row_of_a_table_is_broken_over_lines():
    rows = [row for text in pages().values() for row in text.splitlines() if row.startswith("| ")]
    assert rows and not [row for row in rows if not row.endswith("|")]


def test_links_lead_somewhere():
    links = [
        (path, link)
        for path, text in pages().items()
        for link in re.findall(r"\]\(([\w./-]+\.\w+)[#)]", text)
    ]
    assert links and not [(path.name, link) for path, link in links if not (path.parent / link).exists()]


def test_the_page_on_adding_a_method_runs():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/adding-a-method.md").read_text("utf-8"), re.S)
    names = {"__name__": __name__}
    exec("\n".join(blocks[:2]), names)
    images = np.random.default_rng(0).random((2, 40, 40)) ** np.array([1, 6])[:, None, None]
    for method in (names["voted"], names["Histogram"]()):
        assert tl.Library.build(images, method).scores(images[1]).argmax() == 1
