import json
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
INTEGRATION = ROOT / "custom_components/wcdcos"


def files(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in paths if path.is_file()}


def lend(requirements, site):
    """Link what these need from our own environment, since the tests have no network."""
    for requirement in map(Requirement, requirements):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            package = metadata.distribution(requirement.name)
            for name in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
                if not (site / name).exists():
                    (site / name).symlink_to(package.locate_file(name))
            lend(package.requires or [], site)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Run a program of a fresh environment that holds the wheel and what it requires."""
    folder = tmp_path_factory.mktemp("wheel")

    def python(*arguments, cwd=folder):
        subprocess.run([sys.executable, "-m", *arguments], cwd=cwd, check=True)

    python("hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    python("venv", "--without-pip", "env")
    python("uv", "pip", "install", "--python", "env", "--no-deps", *folder.glob("*.whl"))
    [site] = folder.glob("env/lib/*/site-packages")
    lend(metadata.Distribution.at(*site.glob("wcdcos-*.dist-info")).requires, site)
    return lambda program, *arguments: subprocess.run(
        [folder / "env/bin" / program, *arguments], cwd=folder, capture_output=True, text=True
    )


def test_the_wheel_holds_the_typed_sdk_the_integration_and_the_examples(run):
    script = (
        "from importlib.util import find_spec; from wcdcos_tools import paths;"
        "print(find_spec('wcdcos').origin, paths.INTEGRATION, paths.EXAMPLES, sep='\\n')"
    )
    sdk, integration, examples = map(Path, run("python", "-c", script).stdout.splitlines())

    assert not integration.is_relative_to(ROOT)
    assert sdk.with_name("py.typed").exists()
    assert files(integration) == files(INTEGRATION)
    assert files(examples) == files(ROOT / "examples")


def test_a_new_app_passes_its_tests_and_is_typed_without_home_assistant(run):
    assert run("python", "-c", "import homeassistant").returncode == 1
    assert run("wcdcos", "new", "garden").returncode == 0

    assert "2 passed in" in run("python", "-m", "pytest").stdout
    typed = run(
        sys.executable, "-m", "mypy", "--strict", "--python-executable=env/bin/python", "garden"
    )
    assert typed.stdout == "Success: no issues found in 2 source files\n"


def test_the_command_tells_the_version_of_the_wheel(run):
    script = "from importlib.metadata import version; print('wcdcos', version('wcdcos'))"
    assert run("wcdcos", "--version").stdout == run("python", "-c", script).stdout != ""


def test_the_demo_names_the_extra_that_it_lacks(run):
    result = run("wcdcos", "demo")
    assert result.returncode == 1
    assert 'needs the extra "demo"' in result.stderr


def test_the_wheel_has_the_version_and_requirements_of_the_manifest():
    manifest = json.loads((INTEGRATION / "manifest.json").read_text())
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]

    def names(requirements):
        return {Requirement(text).name.lower().replace("_", "-") for text in requirements}

    assert manifest["version"] == project["version"]
    assert names(manifest["requirements"]) <= names(project["dependencies"])
