# The template of the krew manifest. "make krew-install" fills it in and installs it; "make dist" writes it to dist/styrmin.yaml.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: styrmin
spec:
  version: "@VERSION@"
  homepage: https://github.com/kubectl-styrmin/kubectl-styrmin
  shortDescription: Scale safely, and explain replica counts
  description: |
    Says where a replica count comes from and whether a new one will hold
    and fit. It then writes the count through the scale subresource, and
    waits until the pods are there or names what holds them up.

    It works on every kind with a scale subresource, and knows what
    autoscalers, quotas, Helm and GitOps controllers do to a count.
  platforms:
  - sha256: "@SHA256_linux_amd64@"
    uri: "@URL@/kubectl-styrmin_@VERSION@_linux_amd64.tar.gz"
    selector:
      matchLabels: {os: linux, arch: amd64}
    bin: kubectl-styrmin
  - sha256: "@SHA256_linux_arm64@"
    uri: "@URL@/kubectl-styrmin_@VERSION@_linux_arm64.tar.gz"
    selector:
      matchLabels: {os: linux, arch: arm64}
    bin: kubectl-styrmin
  - sha256: "@SHA256_darwin_amd64@"
    uri: "@URL@/kubectl-styrmin_@VERSION@_darwin_amd64.tar.gz"
    selector:
      matchLabels: {os: darwin, arch: amd64}
    bin: kubectl-styrmin
  - sha256: "@SHA256_darwin_arm64@"
    uri: "@URL@/kubectl-styrmin_@VERSION@_darwin_arm64.tar.gz"
    selector:
      matchLabels: {os: darwin, arch: arm64}
    bin: kubectl-styrmin
  - sha256: "@SHA256_windows_amd64@"
    uri: "@URL@/kubectl-styrmin_@VERSION@_windows_amd64.zip"
    selector:
      matchLabels: {os: windows, arch: amd64}
    bin: kubectl-styrmin.exe
  - sha256: "@SHA256_windows_arm64@"
    uri: "@URL@/kubectl-styrmin_@VERSION@_windows_arm64.zip"
    selector:
      matchLabels: {os: windows, arch: arm64}
    bin: kubectl-styrmin.exe
