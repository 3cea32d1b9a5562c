from induction.cli.main import main

main(prog_name="induction")
