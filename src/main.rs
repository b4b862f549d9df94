fn main() -> std::process::ExitCode {
    lifelens::main()
}
