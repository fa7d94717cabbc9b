//! Where and when a result was measured.

use std::fmt;
use std::time::SystemTime;

use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::human::counted;

#[derive(Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Machine {
    pub cpu: String,
    /// Those that the process may use.
    pub cores: usize,
    pub os: String,
    pub release: String,
    /// In UTC.
    pub date: String,
}

impl Machine {
    pub fn here() -> Self {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let brand =
            system.ok().and_then(|system| Some(system.cpus().first()?.brand().trim().to_owned()));
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        Self {
            cpu: brand.filter(|brand| !brand.is_empty()).unwrap_or(std::env::consts::ARCH.into()),
            cores: queens_par::driver::cores().get(),
            os: System::long_os_version().unwrap_or(std::env::consts::OS.into()),
            release: env!("CARGO_PKG_VERSION").into(),
            date: now[.."2000-01-01".len()].into(),
        }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cpu, cores, os, release, date } = self;
        let line = format!("{cpu}, {}, {os}, queens {release}, {date}", counted(*cores, "core"));
        f.write_str(&crate::human::printable(&line))
    }
}
