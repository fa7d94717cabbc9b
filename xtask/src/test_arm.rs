//! It needs a Rust with the standard library for aarch64 first on `PATH`, and Debian's
//! `gcc-aarch64-linux-gnu`, `libc6-dev-arm64-cross` and `qemu-user`. See `docs/architecture.md`.

use anyhow::Context;
use xshell::{Shell, cmd};

pub fn run(sh: &Shell) -> anyhow::Result<()> {
    // The command's own tests start `queens`, which would take an emulator that the kernel knows of.
    let packages = ["--package", "queens-core", "--package", "queens-par"];
    // The trials of the error bar take long under emulation, and another test shows that all kernels sample alike.
    let skipped = ["--skip", "approximations::"];
    cmd!(
        sh,
        "cargo test --locked --ignore-rust-version --target aarch64-unknown-linux-gnu {packages...} -- {skipped...}"
    )
    .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc")
    .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", "qemu-aarch64 -L /usr/aarch64-linux-gnu")
    .run()
    .context("the tests for aarch64 failed, or a tool is missing: see docs/architecture.md")
}
