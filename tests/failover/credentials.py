"""Makes certificates and NATS credentials with openssl."""
import base64
import binascii
import json
import os
import subprocess

OPERATOR, ACCOUNT, USER, SEED = (index << 3 for index in (14, 0, 20, 18))  # the first letter of a key in base 32
ED25519_PKCS8_START = bytes.fromhex('302e020100300506032b657004220420')


def openssl(*arguments):
    return subprocess.run(['openssl', *arguments], check=True, capture_output=True).stdout


def make_certificate(folder, name, authority=None, hosts='DNS:localhost'):
    """Writes NAME.pem and NAME.key. Without an authority it is one itself."""
    signing = ['-CA', folder / f'{authority}.pem', '-CAkey', folder / f'{authority}.key',
               '-addext', 'basicConstraints=CA:FALSE', '-addext', f'subjectAltName={hosts}'] if authority else []
    openssl('req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-days', '1', '-subj',
            f'/CN={name}', '-keyout', folder / f'{name}.key', '-out', folder / f'{name}.pem', *signing)


def key_text(raw):
    return base64.b32encode(raw + binascii.crc_hqx(raw, 0).to_bytes(2, 'little')).decode().rstrip('=')


def jwt_text(raw):
    return base64.urlsafe_b64encode(raw).decode().rstrip('=')


class Nkey:
    def __init__(self, folder, kind):
        secret = os.urandom(32)
        self.seed = key_text(bytes([SEED | kind >> 5, (kind & 31) << 3]) + secret)
        self._file = folder / f'{os.urandom(4).hex()}.der'
        self._file.write_bytes(ED25519_PKCS8_START + secret)
        public = openssl('pkey', '-inform', 'DER', '-in', self._file, '-pubout', '-outform', 'DER')[-32:]
        self.public = key_text(bytes([kind]) + public)

    def issue(self, subject, **claims):
        parts = ({'typ': 'JWT', 'alg': 'ed25519-nkey'},
                 {'iss': self.public, 'sub': subject.public, 'iat': 1, 'nats': {'version': 2, **claims}})
        text = self._file.with_suffix('.txt')
        text.write_text('.'.join(jwt_text(json.dumps(part).encode()) for part in parts))
        signature = openssl('pkeyutl', '-sign', '-rawin', '-keyform', 'DER', '-inkey', self._file, '-in', text)
        return f'{text.read_text()}.{jwt_text(signature)}'


def make_operator(folder):
    """Returns a server's configuration, and the key of its account that has JetStream."""
    operator, system, account = (Nkey(folder, kind) for kind in (OPERATOR, ACCOUNT, ACCOUNT))
    limits = dict.fromkeys(['subs', 'data', 'payload', 'conn', 'imports', 'exports', 'leaf'], -1)
    storage = dict.fromkeys(['mem_storage', 'disk_storage', 'streams', 'consumer'], -1)
    accounts = {system.public: operator.issue(system, type='account', limits=limits),
                account.public: operator.issue(account, type='account', limits={**limits, **storage})}
    return (f'operator: "{operator.issue(operator, type="operator")}"\nsystem_account: {system.public}\n'
            f'resolver: MEMORY\nresolver_preload: {json.dumps(accounts)}\n'), account


def write_user(path, account):
    """Writes a credentials file, and returns its secrets."""
    user = Nkey(path.parent, USER)
    token = account.issue(user, type='user', subs=-1, data=-1, payload=-1)
    path.write_text(f'-----BEGIN NATS USER JWT-----\n{token}\n------END NATS USER JWT------\n\n'
                    f'-----BEGIN USER NKEY SEED-----\n{user.seed}\n------END USER NKEY SEED------\n')
    return [user.seed, token]
