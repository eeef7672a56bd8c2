fn main() -> std::process::ExitCode {
    fairfight::cli::main()
}
