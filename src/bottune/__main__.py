from bottune.experiments.cli import main

main()
