"""This drives Label Studio in Chromium. It runs in Label Studio's environment, as
`python label_studio_driver.py ADDRESS TASKS.json STORAGE FOLDER`, against a server that has the user below.

It sets a project up as the docs say, and saves the picture that Label Studio shows for each region. Then it marks
new frames, saves their pictures, corrects an athlete, and saves Label Studio's export.
"""

import base64
import json
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

address, tasks, storage, folder = sys.argv[1], *map(Path, sys.argv[2:])
USER, PASSWORD = "check@example.com", "only-for-this-check"
MARKED_AT_SHARES = (0.3, 0.45, 0.7, 0.9)
VIDEO = "Htx.annotationStore.selected.names.get('video')"
SHOW_FRAME = f"""async number => {{
    const video = document.querySelector('video'), canvas = document.createElement('canvas');
    {VIDEO}.setFrame(number);
    do await new Promise(done => setTimeout(done, 150)); while (video.seeking);
    [canvas.width, canvas.height] = [video.videoWidth, video.videoHeight];
    canvas.getContext('2d').drawImage(video, 0, 0);
    return canvas.toDataURL().split(',')[1];
}}"""


def call(method, path, data=None):
    response = page.request.fetch(f"{address}/api/{path}", method=method, data=data)
    assert response.ok, response.text()
    return response.json()


def save_picture(name, number):
    (folder / f"{name}.png").write_bytes(base64.b64decode(page.evaluate(SHOW_FRAME, number)))
    return f"{name}.png"


def open_task(task):
    page.goto(f"{address}/projects/{project}/data?task={task['id']}")
    page.wait_for_function(f"window.Htx?.annotationStore?.selected && {VIDEO}.length > 1")


def visit(task):
    open_task(task)
    marks = [each for each in task["annotations"][0]["result"] if each["type"] == "timelinelabels"]
    numbers = [mark["value"]["ranges"][0]["start"] for mark in marks]
    shown = [save_picture(f"{task['id']} shown {number}", number) for number in numbers]
    length = page.evaluate(f"{VIDEO}.length")
    last = [save_picture(f"{task['id']} last", length)]
    new_numbers = [round(length * share) for share in MARKED_AT_SHARES]
    marked = [save_picture(f"{task['id']} marked {number}", number) for number in new_numbers]
    return {"shown": shown, "marked": marked, "last": last}, [mark_at(number) for number in new_numbers]


def mark_at(number):
    value = {"ranges": [{"start": number, "end": number}], "timelinelabels": ["Key frame"]}
    return {
        "id": f"new{number}",
        "from_name": "key_frame",
        "to_name": "video",
        "type": "timelinelabels",
        "value": value,
    }


def correct_first_athlete(task):
    open_task(task)
    page.evaluate("Htx.annotationStore.selected.selectArea(Htx.annotationStore.selected.regions[0])")
    page.get_by_placeholder("athlete").fill("33")
    page.get_by_placeholder("athlete").press("Enter")
    page.screenshot(path=folder / "corrected.png")
    with page.expect_response(lambda response: response.request.method == "PATCH" and "annotations" in response.url):
        page.get_by_role("button", name="submit").or_(page.get_by_role("button", name="Update")).first.click()


def save_export(name):
    (folder / name).write_text(json.dumps(call("GET", f"projects/{project}/export?exportType=JSON")))


with sync_playwright() as playwright:
    only_this_computer = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[only_this_computer])
    page = browser.new_page(viewport={"width": 1600, "height": 1100})
    page.set_default_timeout(60_000)
    page.goto(f"{address}/user/login")
    page.fill("#email", USER)
    page.fill("#password", PASSWORD)
    with page.expect_navigation():
        page.press("#password", "Enter")
    config = tasks.with_suffix(".config.xml").read_text(encoding="utf-8")
    project = call("POST", "projects", {"title": "Sideline", "label_config": config})["id"]
    call("POST", "storages/localfiles", {"project": project, "title": "Videos", "path": str(storage)})
    call("POST", f"projects/{project}/import", json.loads(tasks.read_text(encoding="utf-8")))
    imported = sorted(call("GET", f"projects/{project}/export?exportType=JSON"), key=lambda task: task["id"])
    pictures, new_marks = zip(*map(visit, imported), strict=True)
    correct_first_athlete(imported[0])
    save_export("corrected.json")
    for task, marks in zip(imported, new_marks, strict=True):
        call("PATCH", f"annotations/{task['annotations'][0]['id']}", {"result": marks})
    save_export("marked.json")
    (folder / "pictures.json").write_text(json.dumps(pictures))
