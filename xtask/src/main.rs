//! `cargo xtask`: benchmarks, and the tests that need more than cargo. One file for each command.

mod bench;
mod test_arm;
mod test_slurm;

use std::path::{Path, PathBuf};

use clap::Parser;
use xshell::{Shell, cmd};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the criterion benchmarks, then time serial against parallel counts
    Bench(bench::Bench),
    /// Run the libraries' tests for aarch64, NEON included, under qemu-user
    TestArm,
    /// Run counts on a Slurm of its own, with kills, refusals and time limits
    TestSlurm(test_slurm::TestSlurm),
}

fn main() -> anyhow::Result<()> {
    let (task, sh) = (Task::parse(), Shell::new()?);
    sh.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize()?);
    match task {
        Task::Bench(task) => task.run(&sh),
        Task::TestArm => test_arm::run(&sh),
        Task::TestSlurm(task) => task.run(&sh),
    }
}

/// A path within cargo's target folder.
fn in_target(sh: &Shell, name: &str) -> PathBuf {
    sh.current_dir().join(sh.var_os("CARGO_TARGET_DIR").unwrap_or("target".into())).join(name)
}

/// Builds `queens`, and says where it is.
fn release_binary(sh: &Shell) -> anyhow::Result<PathBuf> {
    cmd!(sh, "cargo build --release --locked --package queens-cli").run()?;
    Ok(in_target(sh, "release/queens"))
}
