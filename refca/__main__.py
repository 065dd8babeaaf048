from refca.cli import main

main()
