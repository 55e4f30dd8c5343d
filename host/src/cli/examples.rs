//! The examples that end each command's `--help`.

use clap::Command;

/// The command whose help shows it (none for the program's own), the arguments, and what it does.
#[rustfmt::skip]
const EXAMPLES: &[(&str, &str, &str)] = &[
    ("", "", "Fly"),
    ("", "runway --aircraft f16", "Start on the runway in the F-16"),
    ("", "lesson", "Learn to take off and land"),
    ("", "run --seconds 60 --json", "Fly for a minute with no window"),
    ("", "new my-plane", "Start an aircraft of your own"),
    ("", "help trim", "One command's options and examples"),
    ("fly", "fly approach --aircraft navion", "Land the Navion"),
    ("fly", "fly --graphics wire --record flight.rec", "Fly in vector lines, and keep a recording"),
    ("fly", "fly --host --name Ann", "Host a game, and print its invite"),
    ("fly", "fly --join @invite.txt --name Bob", "Join it"),
    ("run", "run --seconds 60 --json", "Every value after a minute"),
    ("run", "run --at \"2 set controls/pitch 0.3\" --trace pull.csv", "Pull up, and write each tick"),
    ("run", "run runway --seconds 0 --screenshot start.png", "A picture, with no display"),
    ("serve", "serve", "Free flight for up to 256 players; it prints the invite"),
    ("serve", "serve dogfight --port udp:0.0.0.0:4620 --port serial:/dev/ttyUSB0:9600", "With opponents, and one player on a cable"),
    ("plugins", "plugins", "What is installed"),
    ("plugins", "plugins --plugins downloads", "With those of one more folder"),
    ("values", "values --aircraft f16", "With the F-16's own"),
    ("replay", "replay flight.rec", "Watch it"),
    ("replay", "replay flight.rec --acmi flight.acmi", "Export it for Tacview"),
    ("replay", "replay flight.rec --verify", "Fly it again; exit 1 if it differs"),
    ("replay", "replay flight.rec --seek 90 --screenshot then.png", "A picture of one moment"),
    ("trim", "trim --aircraft navion --modes", "Steady flight and its modes"),
    ("trim", "trim --set air/true-speed-mps=50 --set attitude/roll-deg=30", "A steady turn"),
    ("flight-test", "flight-test --aircraft trainer --out report", "The table, and plots in report/"),
    ("bench", "bench", "Every figure"),
    ("bench", "bench ticks --aircraft navion", "One part, for one aircraft"),
    ("scenery", "scenery import downloads --out hills", "All the tiles and tables in a folder"),
    ("import", "scenery import N44W072.hgt runways.csv --out hills", "One tile and its airfields"),
    ("dev", "dev my-plane", "Fly it as you edit it"),
    ("dev", "dev my-plane runway", "From the runway"),
    ("new", "new my-plane", "An aircraft in Rust"),
    ("new", "new my-plane --lang toml", "One that needs no compiler"),
    ("new", "new my-gauge --kind display", "An instrument"),
    ("check", "check my-plane", "Look for the usual mistakes"),
    ("check", "check F16_aero.dml", "Run a DAVE-ML file's own check cases"),
    ("check", "check convoy.toml", "Try a scenario file's names and orders"),
    ("pack", "pack my-plane", "Make my-plane-0.1.0.zip"),
    ("install", "install my-plane-0.1.0.zip", "It asks before it trusts native code"),
    ("uninstall", "uninstall my-plane", "By the id that `install` printed"),
    ("completions", "completions bash > ~/.local/share/bash-completion/completions/hardpoint", "Bash"),
    ("completions", "completions fish > ~/.config/fish/completions/hardpoint.fish", "fish"),
    ("completions", "completions zsh > ~/.zfunc/_hardpoint", "Zsh, with ~/.zfunc in $fpath"),
    ("completions", "completions powershell >> $PROFILE", "PowerShell"),
];

/// Gives a command, and each below it, its examples.
pub(super) fn add(command: Command) -> Command {
    let name = command.get_name().trim_start_matches("hardpoint");
    let own = EXAMPLES.iter().filter(|(shown_by, ..)| *shown_by == name);
    let shown = own.map(|(_, line, does)| format!("\n  # {does}\n  hardpoint {line}"));
    let help = format!("Examples:{}", shown.collect::<String>().trim_end());
    command.after_help(help).mut_subcommands(add)
}
