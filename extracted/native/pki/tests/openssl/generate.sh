#!/bin/sh
# Makes the fixtures in this directory. Needs OpenSSL 3.5 or newer.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

ssl() { "${OPENSSL:-openssl}" "$@"; }

cat >"$work/extensions" <<END
[root]
basicConstraints = critical, CA:TRUE
keyUsage = critical, keyCertSign
[intermediate]
basicConstraints = critical, CA:TRUE, pathlen:0
keyUsage = critical, keyCertSign
[server]
keyUsage = critical, keyEncipherment
extendedKeyUsage = serverAuth
subjectAltName = DNS:localhost, IP:127.0.0.1, IP:::1
[client]
keyUsage = critical, keyEncipherment
extendedKeyUsage = clientAuth
END

# certify NAME SECTION OPTION...
certify() {
    name=$1 section=$2
    shift 2
    ssl x509 -new -subj "/CN=OpenSSL test $name" -not_before 20250101000000Z -days 36525 \
        -extfile "$work/extensions" -extensions "$section" -out "$work/$name.crt" "$@"
}

# issue NAME SECTION ISSUER OPTION...
issue() {
    name=$1 section=$2 issuer=$3
    shift 3
    ssl pkey -in "$work/$name.key" -pubout -out "$work/$name.pub"
    certify "$name" "$section" -force_pubkey "$work/$name.pub" \
        -CA "$work/$issuer.crt" -CAkey "$work/$issuer.key" "$@"
}

ssl genpkey -algorithm ML-DSA-44 -out "$work/root.key"
ssl genpkey -algorithm EC -pkeyopt group:P-256 -out "$work/p256.key"
ssl genpkey -algorithm EC -pkeyopt group:P-384 -out "$work/p384.key"
ssl genpkey -algorithm ML-KEM-768 -out "$work/server.key"
ssl genpkey -algorithm ML-KEM-512 -out "$work/client.key"

certify root root -key "$work/root.key"
issue p256 intermediate root
issue p384 intermediate root
issue server server p256
issue client client p384 -sha512

cp "$work/root.crt" "$work/server.key" "$work/client.key" .
cat "$work/server.crt" "$work/p256.crt" >server-chain.crt
cat "$work/client.crt" "$work/p384.crt" >client-chain.crt
ssl pkey -in server.key -provparam ml-kem.output_formats=seed-only -out server-seed.key
ssl pkey -in server.key -provparam ml-kem.output_formats=priv-only -out server-expanded.key
ssl pkcs8 -topk8 -in server.key -passout pass:test -out server-encrypted.key
ssl pkcs8 -topk8 -in server.key -passout pass:test -outform DER -out server-encrypted.der
ssl genpkey -algorithm EC -pkeyopt group:P-256 | ssl pkey -traditional -out ec.key
