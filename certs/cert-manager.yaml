# Generated from manifests/chart by scripts/render-manifests.
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: hustings-ca, namespace: "hustings"}
spec:
  isCA: true
  commonName: hustings CA
  secretName: hustings-ca
  duration: 43800h
  # With the same key, a renewed CA still vouches for the certificate that is being served.
  privateKey: {algorithm: ECDSA, rotationPolicy: Never}
  issuerRef: {name: hustings-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: hustings, namespace: "hustings"}
spec:
  dnsNames: [hustings.hustings.svc]
  secretName: hustings-serving
  duration: 2160h
  privateKey: {algorithm: ECDSA, rotationPolicy: Always}
  issuerRef: {name: hustings-ca}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: hustings-self-signed, namespace: "hustings"}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: hustings-ca, namespace: "hustings"}
spec:
  ca: {secretName: hustings-ca}
