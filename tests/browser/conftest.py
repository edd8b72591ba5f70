"""One JupyterLab on this machine and one Chromium, shared by the tests that drive notebooks as users do."""

import os
import secrets
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from jupyter_server.serverapp import list_running_servers, shutdown_server

NOTEBOOKS = Path(__file__).resolve().parents[2] / "notebooks"
PATIENCE = 120  # seconds; only a failing test waits that long
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
# With these, neither program tries to reach another machine. JupyterLab's limits stay as they come.
QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
QUIET_LAB = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


@pytest.fixture(scope="module")
def chromium():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("no browser: put Chromium on PATH to drive the notebooks in JupyterLab")
    from playwright.sync_api import sync_playwright

    root = hasattr(os, "geteuid") and os.geteuid() == 0  # for whom Chromium has no sandbox
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=QUIET_BROWSER, chromium_sandbox=not root
        )
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def lab(chromium, tmp_path_factory):
    """The running server's description. It has a home of its own, so no one's settings reach it."""
    home = tmp_path_factory.mktemp("lab")
    (home / "notebooks").mkdir()
    environment = {name: value for name, value in os.environ.items() if name != "TEXTURE_SWEEP"}
    environment.pop("TQDM_DISABLE", None)
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        environment[name] = str(home / ".jupyter" / name)
    environment["JUPYTER_TOKEN"] = secrets.token_hex()
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
    ]
    log = home / "server.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            command + QUIET_LAB, cwd=home, env=environment, stdout=output, stderr=subprocess.STDOUT
        )
    servers = []
    try:
        deadline = time.monotonic() + PATIENCE
        while b"is running at" not in log.read_bytes():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text(errors="replace")
            time.sleep(0.2)
        servers = list(list_running_servers(environment["JUPYTER_RUNTIME_DIR"]))
        yield servers[0]
    finally:
        for server in servers:
            # It also stops the kernels, on every system. Playwright has this thread's event loop.
            with ThreadPoolExecutor() as aside:
                stopped = aside.submit(shutdown_server, server, timeout=60)
                process.wait(PATIENCE)  # or it would linger as a zombie, and be taken for alive
                stopped.result()
        process.kill()
        process.wait()


@pytest.fixture
def expect(chromium):
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE * 1000)
    return expect


@pytest.fixture
def run_notebook(chromium, lab, expect):
    """Opens a copy of a notebook, chooses Run All Cells, and gives the page."""
    context = chromium.new_context(viewport={"width": 1400, "height": 1500})
    context.set_default_timeout(PATIENCE * 1000)

    def run(name):
        shutil.copy(NOTEBOOKS / f"{name}.ipynb", Path(lab["root_dir"], "notebooks"))
        page = context.new_page()
        page.goto(f"{lab['url']}lab/workspaces/{name}/tree/notebooks/{name}.ipynb?token={lab['token']}")
        expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        return page

    yield run
    context.close()
