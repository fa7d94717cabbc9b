//! What is made from the definition of the command line.

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::failure::Outcome;
use crate::output;

pub fn completions(mut command: Command, shell: Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "queens", &mut script);
    Ok(output::write(&script)?)
}

/// One page, with a section for each command.
pub fn page(command: Command) -> Outcome {
    /// What `man` leaves of 80 columns.
    const WIDTH: usize = 71;
    let mut command = command.disable_help_subcommand(true).term_width(WIDTH);
    let mut page = Vec::new();
    command.build();
    let top = Man::new(command.clone());
    for section in [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_options_section,
        Man::render_extra_section,
    ] {
        section(&top, &mut page)?;
    }
    for command in command.get_subcommands_mut() {
        let (title, help) = (command.get_name().to_uppercase(), command.render_help().to_string());
        // As it stands: a line that begins with a dot would be a request, and a backslash an escape.
        let lines: String = help
            .lines()
            .map(|line| format!("\\&{}\n", line.replace('\\', "\\e").replace('-', "\\-")))
            .collect();
        page.extend(format!(".SH \"QUEENS {title}\"\n.nf\n{lines}.fi\n").bytes());
    }
    Ok(output::write(&page)?)
}
