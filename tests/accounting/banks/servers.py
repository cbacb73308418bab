"""Stand-ins for SimpleFIN and Enable Banking on loopback TLS, written from their documentation.

Use one as a context manager. Give the client its `url`, name its `ca_file` in SSL_CERT_FILE, and
change its attributes to change what the bank has. `fail_next` queues replies that come before the
real ones.
"""

import base64
import ipaddress
import json
import ssl
import threading
import time
import uuid
from datetime import UTC, date, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa

DAY = 86400


def _pem(key):
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def _write_certificate(certificate_file, key_file):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=Test bank")
    today = datetime.now(UTC)
    address = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), 1, today - timedelta(1), today + timedelta(2)
        )
        .add_extension(x509.SubjectAlternativeName([address]), critical=False)
        .sign(key, hashes.SHA256())
    )
    certificate_file.write_bytes(certificate.public_bytes(serialization.Encoding.PEM))
    key_file.write_bytes(_pem(key))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        bank, address = self.server.bank, urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        bank.requests.append((address.path, query))
        planned = bank.fail_next.pop(0) if bank.fail_next else None
        if planned == "drop":
            return
        status, reply, *headers = planned or bank.answer(
            f"{self.command} {address.path}", query, self.headers, body
        )
        data = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
        self.send_response(status)
        for name, value in [("Content-Length", len(data)), *headers]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class _Server:
    def __init__(self, folder):
        self.clock = time.time
        self.requests = []
        self.fail_next = []
        """Each is (status, body, *header pairs), "drop" to hang up, or None to answer as usual."""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.bank = self
        port = self._server.server_port
        certificate, key = folder / f"bank-{port}.crt", folder / f"bank-{port}.key"
        _write_certificate(certificate, key)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url, self.ca_file = f"https://127.0.0.1:{port}", str(certificate)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class SimpleFinServer(_Server):
    """`accounts` are the protocol's objects, with the `bank`'s name in place of `org`."""

    def __init__(self, folder, version=2):
        super().__init__(folder)
        self.version = version
        self.accounts, self.errors = [], []
        self.password = uuid.uuid4().hex
        self.setup_token = base64.b64encode(f"{self.url}/claim/once".encode()).decode()
        self.access_url = self.url.replace("//", f"//reader:{self.password}@") + "/simplefin"
        self._claimed, self._asked = False, []

    def answer(self, route, query, headers, body):
        if route == "POST /claim/once" and not self._claimed:
            self._claimed = True
            return 200, self.access_url
        basic = base64.b64encode(f"reader:{self.password}".encode()).decode()
        if route != "GET /simplefin/accounts" or headers["Authorization"] != f"Basic {basic}":
            return 403, "Forbidden"
        now = self.clock()
        self._asked.append(now)
        if sum(at > now - DAY for at in self._asked) > 24:
            return 403, "Token disabled"
        start, end = int(query["start-date"]), int(query.get("end-date", now + 1))
        errors = list(self.errors)
        if end - start > 45 * DAY:
            errors.append({"code": "gen.api", "msg": "Requested date range exceeds 45 days"})
        end = min(end, start + 90 * DAY)

        def listed(row):
            return "pending" in query if row.get("pending") else start <= row["posted"] < end

        accounts = [
            {"balance": "0.00", "balance-date": int(now), "currency": "USD", **account}
            | {"transactions": list(filter(listed, account["transactions"]))}
            for account in self.accounts
        ]
        if self.version == 1 or query.get("version") != "2":
            for account in accounts:
                account["org"] = {"name": account.pop("bank"), "sfin-url": self.url}
            return 200, {"errors": [error["msg"] for error in errors], "accounts": accounts}
        for account in accounts:
            account["conn_id"] = account.pop("bank")
        connections = [{"conn_id": a["conn_id"], "name": a["conn_id"]} for a in accounts]
        return 200, {"errlist": errors, "connections": connections, "accounts": accounts}


class EnableBankingServer(_Server):
    """`accounts` are the API's objects without a `uid`, each with its `transactions`."""

    application_id = "test-application"
    redirect_url = "https://home.example/bank"
    consent_seconds = 90 * DAY
    page_size = 2

    def __init__(self, folder):
        super().__init__(folder)
        self._key = rsa.generate_private_key(65537, 2048)
        self.private_key = _pem(self._key).decode()
        self.accounts = []
        self.history_days = None
        """How far back `date_from` may go, if there is a limit."""
        self._consents, self._uids, self._fetches = {}, {}, []

    def agree(self, consent_url):
        """Play the user at the bank. Returns the address that they are sent back to."""
        code = consent_url.rpartition("=")[2]
        query = urlencode({"code": code, "state": self._consents[code]["state"]})
        return f"{self.redirect_url}?{query}"

    def answer(self, route, query, headers, body):
        if not self._is_signed(headers.get("Authorization", "").removeprefix("Bearer ")):
            return 401, {"code": 401, "message": "Wrong signature"}
        if route == "GET /aspsps":
            bank = {"name": "Nordbank", "country": query["country"]}
            return 200, {"aspsps": [bank | {"maximum_consent_validity": self.consent_seconds}]}
        if route == "POST /auth":
            return self._start(body)
        if route == "POST /sessions":
            return self._finish(body["code"])
        return self._transactions(route.split("/")[2], query)

    def _is_signed(self, token):
        try:
            claims = jwt.decode(
                token,
                self._key.public_key(),
                ["RS256"],
                {"verify_exp": False, "verify_iat": False},
                audience="api.enablebanking.com",
                issuer="enablebanking.com",
            )
        except jwt.PyJWTError:
            return False
        timely = claims["iat"] <= self.clock() < claims["exp"] <= claims["iat"] + DAY
        return timely and jwt.get_unverified_header(token)["kid"] == self.application_id

    def _start(self, body):
        until = datetime.fromisoformat(body["access"]["valid_until"]).timestamp()
        if body["redirect_url"] != self.redirect_url:
            return 400, {"error": "REDIRECT_URI_NOT_ALLOWED", "message": "Redirect URI not allowed"}
        if until > self.clock() + self.consent_seconds:
            return 422, {"error": "WRONG_REQUEST_PARAMETERS"}
        code = uuid.uuid4().hex
        self._consents[code] = body
        return 200, {"url": f"{self.url}/agree?id={code}"}

    def _finish(self, code):
        if not (consent := self._consents.pop(code, None)):
            return 422, {"error": "WRONG_AUTHORIZATION_CODE"}
        self._uids = {uuid.uuid4().hex: account for account in self.accounts}
        accounts = [
            {name: value for name, value in account.items() if name != "transactions"}
            | {"uid": uid}
            for uid, account in self._uids.items()
        ]
        return 200, {"session_id": code, "accounts": accounts, "access": consent["access"]}

    def _transactions(self, uid, query):
        if uid not in self._uids:
            return 401, {"error": "EXPIRED_SESSION"}
        now, start = self.clock(), query.get("date_from", "")
        today = datetime.fromtimestamp(now, UTC).date()
        if start and (today - date.fromisoformat(start)).days > (self.history_days or 10**5):
            return 422, {"error": "WRONG_TRANSACTIONS_PERIOD"}
        if "continuation_key" not in query:
            self._fetches.append((uid, now))
            if sum(each == uid and at > now - DAY for each, at in self._fetches) > 4:
                return 429, {"error": "ASPSP_RATE_LIMIT_EXCEEDED"}
        rows = [
            row | {"transaction_id": uuid.uuid4().hex}
            for row in self._uids[uid]["transactions"]
            if row.get("booking_date", "9") >= start
        ]
        offset = int(query.get("continuation_key", 0))
        end = offset + self.page_size
        key = str(end) if end < len(rows) else None
        return 200, {"transactions": rows[offset:end], "continuation_key": key}
