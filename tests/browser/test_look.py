def test_look(run_notebook):
    from playwright.sync_api import expect

    expect.set_options(timeout=90000)
    page = run_notebook("15_workbench")
    page.on("console", lambda m: m.type == "error" and print("CONSOLE", m.text))
    try:
        expect(page.locator(".tl-match")).to_have_count(5)
        page.wait_for_timeout(1500)
    finally:
        page.screenshot(path="/tmp/team/shots/bench-0.png")
    page.get_by_role("tab", name="Groups").click()
    page.get_by_role("button", name="Choose references").click()
    page.wait_for_timeout(2500)
    page.screenshot(path="/tmp/team/shots/bench-1.png")
