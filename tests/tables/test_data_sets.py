"""loadData, against a server on this machine that holds a table of our own."""

import functools
import hashlib
import http.server
import threading
from types import SimpleNamespace

import pandas as pd
import pytest
import rdata

import scmamp
from scmamp import bridge
from scmamp.tables import _data_sets

TABLE = pd.DataFrame(
    {"Alder": [0.5, 0.25], "k-NN(k=1)": [1, 2]}, pd.Index(["p", "q"], dtype=object)
)
FILE = "data_gh_2008.RData"


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A machine without R, whose downloads come from a local server."""
    folder, asked = tmp_path / "site", []
    folder.mkdir()
    rdata.write_rda(folder / FILE, {"data.gh.2008": TABLE})

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *status):
            asked.append(self.path)

    handler = functools.partial(Handler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(_data_sets, "_ADDRESS", f"http://127.0.0.1:{server.server_port}/")
        checksum = hashlib.sha256((folder / FILE).read_bytes()).hexdigest()
        monkeypatch.setitem(_data_sets._SHA256, "data.gh.2008", checksum)
        monkeypatch.setenv("SCMAMP_CACHE_DIR", str(tmp_path / "cache"))
        monkeypatch.setenv("R_HOME", str(tmp_path / "no R"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        cached = tmp_path / "cache" / "data" / FILE
        yield SimpleNamespace(file=folder / FILE, asked=asked, server=server, cached=cached)
        server.shutdown()


def assert_is_the_table(found):
    pd.testing.assert_frame_equal(found, TABLE, check_index_type=False, check_exact=True)


def test_a_data_set_is_downloaded_once(site):
    assert_is_the_table(scmamp.loadData("data.gh.2008"))
    assert_is_the_table(scmamp.loadData("data_gh_2008"))
    assert site.asked == [f"/{FILE}"]


def test_a_damaged_copy_is_downloaded_again(site):
    scmamp.loadData("data.gh.2008")
    site.cached.write_bytes(b"cut")
    assert_is_the_table(scmamp.loadData("data.gh.2008"))


def test_another_file_is_refused_and_not_kept(site):
    site.file.write_bytes(b"<html>Please log in</html>")
    with pytest.raises(OSError, match="its checksum is wrong"):
        scmamp.loadData("data.gh.2008")
    assert list(site.cached.parent.iterdir()) == []


def test_offline_the_message_says_where_to_put_the_file(site):
    site.server.shutdown()
    site.server.server_close()
    with pytest.raises(OSError, match="Cannot download") as caught:
        scmamp.loadData("data.gh.2008")
    assert f"Save that file as {site.cached}," in str(caught.value)
    assert "checksum" not in str(caught.value)
    site.cached.write_bytes(b"<html>The page that shows the file</html>")
    with pytest.raises(OSError, match="there now has the wrong checksum"):
        scmamp.loadData("data.gh.2008")
    site.cached.write_bytes(site.file.read_bytes())
    assert_is_the_table(scmamp.loadData("data.gh.2008"))


def test_an_unknown_name_lists_the_four():
    with pytest.raises(ValueError, match=r"data\.kcv\.example.*Did you mean 'data\.gh\.2008'"):
        scmamp.loadData("gh.2008")


@pytest.mark.r("scmamp")
@pytest.mark.parametrize("name", _data_sets._SHA256)
def test_an_installed_scmamp_gives_what_r_loads(name, monkeypatch):
    from rpy2 import robjects

    monkeypatch.delattr(_data_sets, "_downloaded")
    file = f"{name.replace('.', '_')}.RData"
    path = _data_sets._installed(file)
    assert hashlib.sha256(path.read_bytes()).hexdigest() == _data_sets._SHA256[name]
    in_r = bridge.fromR(robjects.r("function(path) get(load(path))")(str(path)))
    pd.testing.assert_frame_equal(scmamp.loadData(name), in_r, check_exact=True)
