mod against;

use anyhow::Context;
use clap::Args;
use xshell::{Shell, cmd};

/// The name and the arguments of each comparison. They take about two minutes in all on two cores.
const CASES: [(&str, &str); 2] = [
    ("backtrack", "16 --method backtrack --forecast 16,64,192"),
    ("checkerboard", "18..20 --method checkerboard --forecast 16,64,192"),
];

const PAGE: &str = "docs/benchmarks.md";
const MARKERS: [&str; 2] = ["<!-- xtask bench: begin -->\n", "<!-- xtask bench: end -->"];

#[derive(Args)]
pub struct Bench {
    /// Put the tables and the pictures into the docs too
    #[arg(long)]
    update_docs: bool,
    /// Instead, time every command and the library against this commit
    #[arg(long, value_name = "REV", conflicts_with = "update_docs")]
    against: Option<String>,
    /// Picks the random puzzles for --against
    #[arg(long, value_name = "S", default_value = "1", requires = "against")]
    seed: u64,
    /// For --against: only the work whose name has this in it
    #[arg(long, value_name = "TEXT", default_value = "", requires = "against")]
    only: String,
}

impl Bench {
    pub fn run(self, sh: &Shell) -> anyhow::Result<()> {
        let queens = crate::release_binary(sh)?;
        let folder = sh.create_dir(crate::in_target(sh, "bench"))?;
        let scores = cmd!(sh, "{queens} bench").read()?;
        println!("{scores}");
        if let Some(revision) = &self.against {
            return against::run(sh, &queens, &folder, revision, self.seed, &self.only);
        }
        cmd!(sh, "cargo bench --locked --package queens-benches").run()?;

        let mut tables = format!("```text\n{scores}\n```\n");
        for (name, arguments) in CASES {
            let (arguments, [csv, markdown, chart]) = (
                arguments.split(' '),
                ["csv", "md", "svg"].map(|kind| folder.join(format!("{name}.{kind}"))),
            );
            cmd!(sh, "{queens} compare {arguments...} --export-csv {csv} --export-markdown {markdown} --export-svg {chart}").run()?;
            tables += &format!(
                "\n{}\n![Speed-up against threads by {name}]({name}.svg)\n",
                sh.read_file(markdown)?
            );
        }
        let timeline = folder.join("timeline.svg");
        cmd!(
            sh,
            "{queens} compare 14 --method backtrack --forecast 12 --export-timeline {timeline}"
        )
        .ignore_stdout()
        .run()?;
        sh.write_file(folder.join("speedup.md"), &tables)?;
        eprintln!("\nThe tables, their raw data and the pictures are in {}.", folder.display());

        if self.update_docs {
            let ([begin, end], page) = (MARKERS, sh.read_file(PAGE)?);
            let (before, rest) =
                page.split_once(begin).context("the page has lost its first marker")?;
            let (_, after) = rest.split_once(end).context("the page has lost its second marker")?;
            sh.write_file(PAGE, [before, begin, &tables, end, after].concat())?;
            for name in CASES.map(|(name, _)| name).into_iter().chain(["timeline"]) {
                sh.copy_file(folder.join(format!("{name}.svg")), "docs")?;
            }
        }
        Ok(())
    }
}
