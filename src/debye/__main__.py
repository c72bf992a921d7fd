"""python -m debye"""

from debye.cli.main import main

main()
