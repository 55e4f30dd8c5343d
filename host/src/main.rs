fn main() -> std::process::ExitCode {
    hardpoint::cli::main()
}
