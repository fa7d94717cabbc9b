//! For machines without AVX-512. QEMU does not emulate it, so this boots Linux on the Tiger Lake of
//! Bochs, with the tests as its only program. It needs Debian's `bochs`, `bochs-term`, `bochsbios`,
//! `vgabios`, `busybox-static`, `isolinux`, `syslinux-common`, `genisoimage` and `cpio`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use xshell::{Shell, cmd};

const TARGET: &str = "x86_64-unknown-linux-gnu";

/// `count` itself checks each total against the published one.
const INIT: &str = "#!/bin/busybox sh
/queens count 4..18 --kernel avx512 --threads 1 --no-checkpoint --progress never &&
  /tests checkerboard --test-threads 1 --color never
echo \"ended with $?\"
/bin/busybox sleep 1
/bin/busybox poweroff -f
";

/// Bochs 2.7 misstates the size of the compact XSAVE area, and Linux would turn AVX off over that.
const BOOT: &str = "default linux
label linux
kernel /vmlinuz
append initrd=/initrd console=ttyS0 quiet mitigations=off clearcpuid=xsaves,xsavec,pku,fsrm
";

const BOCHS: &str = "cpu: model=tigerlake, ips=200000000
megs: 1024
romimage: file=/usr/share/bochs/BIOS-bochs-latest
vgaromimage: file=/usr/share/vgabios/vgabios.bin
ata0-master: type=cdrom, path=boot.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=console.log
display_library: term
speaker: enabled=0
sound: driver=dummy
log: bochs.log
";

#[derive(Args)]
pub struct TestAvx512 {
    /// An x86-64 Linux kernel to boot, like the vmlinuz in Debian's linux-image packages
    #[arg(long, value_name = "FILE")]
    linux: PathBuf,
}

impl TestAvx512 {
    pub fn run(self, sh: &Shell) -> anyhow::Result<()> {
        let linux = self.linux.canonicalize().context("cannot find the Linux kernel")?;
        let queens = static_program(sh, &["build", "--package", "queens-cli"])?;
        let tests = static_program(sh, &["test", "--no-run", "--lib", "--package", "queens-core"])?;

        let folder = crate::in_target(sh, "test-avx512");
        sh.remove_path(&folder)?;
        sh.change_dir(sh.create_dir(folder)?);
        sh.write_file("root/init", INIT)?;
        sh.write_file("disc/isolinux.cfg", BOOT)?;
        sh.write_file("bochsrc", BOCHS)?;
        cmd!(sh, "install -D /bin/busybox root/bin/busybox").run()?;
        sh.copy_file(queens, "root/queens")?;
        sh.copy_file(tests, "root/tests")?;
        sh.copy_file(linux, "disc/vmlinuz")?;
        sh.copy_file("/usr/lib/ISOLINUX/isolinux.bin", "disc")?;
        sh.copy_file("/usr/lib/syslinux/modules/bios/ldlinux.c32", "disc")?;
        cmd!(
            sh,
            "sh -c 'cd root && chmod +x init && find . | cpio --quiet -o -H newc >../disc/initrd'"
        )
        .run()?;
        cmd!(sh, "genisoimage -quiet -o boot.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table disc").run()?;

        // Debian's Bochs starts in its debugger, and takes a power-off for a failure.
        sh.write_file("debugger", "continue\nquit\n")?;
        let bochs = cmd!(sh, "timeout 3600 bochs -q -f bochsrc -rc debugger").env("TERM", "vt100");
        bochs.ignore_status().ignore_stdout().ignore_stderr().run()?;
        let console = sh.read_file("console.log").context("Bochs did not start; see bochs.log")?;
        print!("{console}");
        ensure!(console.contains("ended with 0"), "the tests on AVX-512 failed");
        Ok(())
    }
}

/// Builds a program that needs no libraries, and says where it is.
fn static_program(sh: &Shell, arguments: &[&str]) -> anyhow::Result<PathBuf> {
    let cargo = cmd!(
        sh,
        "cargo {arguments...} --release --locked --target {TARGET} --message-format json-render-diagnostics"
    );
    let messages = cargo.env("RUSTFLAGS", "-C target-feature=+crt-static").read()?;
    let program = |line| {
        Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into())
    };
    messages.lines().find_map(program).context("cargo built no program")
}
