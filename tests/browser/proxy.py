"""Real nginx on loopback, and single requests."""

import shutil
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

from tests.browser.server import free_port, listening
from tests.support import unavailable

# This keeps nginx in its folder.
NGINX = """
daemon off; master_process off; pid nginx.pid; events {}
http {
  access_log off;
  client_body_temp_path tmp; proxy_temp_path tmp;
  fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  server { listen 127.0.0.1:%d %s }
}
"""
# The least that a WebSocket needs. It tells the dashboard nothing of the visitor.
BARE = """;
location / {
  proxy_pass http://127.0.0.1:8501;
  proxy_http_version 1.1;
  proxy_set_header Upgrade $http_upgrade;
  proxy_set_header Connection "upgrade";
}
"""
ROUTES = (
    "/",
    "/corpus",
    "/media/a.csv",
    "/_stcore/upload_file/a/b",
    "/_stcore/metrics",
    "/_stcore/host-config",
)


@contextmanager
def nginx(folder, upstream, settings=BARE, port=None):
    """`settings` go on from the port of `listen`."""
    if not (program := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        unavailable("needs nginx")
    port = port or free_port()
    folder.mkdir(exist_ok=True)
    (folder / "nginx.conf").write_text(NGINX % (port, settings.replace("http://127.0.0.1:8501", upstream)))
    with listening([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port, folder):
        yield f"http://127.0.0.1:{port}"


def ask(address, path="/", method="GET", **headers):
    with closing(HTTPConnection(urlsplit(address).netloc)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.text = response.read().decode(errors="replace")
    return response
