"""An upload is parsed no longer than its request lasts."""

import base64
import io
import time
import zipfile

import docx
import psutil

from natproof import Engine
from natproof.apps.service.limits import Limits


def slow_word_file():
    """A few kilobytes that unpack to a great many paragraphs."""
    blank, packed = io.BytesIO(), io.BytesIO()
    docx.Document().save(blank)
    body = b"<w:body>" + b"<w:p><w:r><w:t>Rex barks.</w:t></w:r></w:p>" * 400_000
    with zipfile.ZipFile(blank) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<w:body>", body))
    return base64.b64encode(packed.getvalue()).decode()


def readers():
    children = psutil.Process().children()
    return {
        child for child in children if child.status() != "zombie" and "spawn_main" in str(child.cmdline())
    }


def test_an_upload_that_times_out_leaves_no_work_running(serve):
    client, before = serve([Engine("symbolic")], Limits(4_000_000, 4, work_seconds=2)), readers()
    body = {"claim": "Rex barks.", "files": [{"name": "slow.docx", "content": slow_word_file()}]}
    assert client.post("/prove", json=body).status_code == 504
    assert readers() <= before
    used = psutil.Process().cpu_times().user
    time.sleep(0.5)
    assert psutil.Process().cpu_times().user - used < 0.1
