import sys


def main() -> None:
    # Answered before the command line's libraries load, which takes ten times as long.
    if sys.argv[1:] == ["--version"]:
        from patchwork_ref import __version__

        print(f"patchwork-ref {__version__}")
        return
    from patchwork_ref.cli.main import run

    run()


if __name__ == "__main__":
    main()
