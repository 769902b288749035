"""`gamecert prove`: decide one statement, typed or in an SMT-LIB file."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gamecert.cli.common import JsonFlag, SearchTimeout, print_json
from gamecert.cli.outputs import check_outputs, write_certificate
from gamecert.core.errors import InputError


def command(
    goal: Annotated[
        str, Argument(metavar="GOAL", help='Such as "exp(x) >= 1 + x", or an SMT-LIB file.')
    ],
    given: Annotated[
        list[str] | None, Option(metavar="HYPOTHESIS", help='Such as "0 <= x <= 1". Repeatable.')
    ] = None,
    using: Annotated[
        list[str] | None, Option(metavar="HINT", help='Such as "lemma(x < 1)". Repeatable.')
    ] = None,
    proof: Annotated[bool, Option("--proof", help="Print the proof.")] = False,
    every_step: Annotated[
        bool, Option("--every-step", help="Print the proof with its routine steps too.")
    ] = False,
    latex: Annotated[
        bool, Option("--latex", help="Print the statement and its proof in LaTeX.")
    ] = False,
    certificate: Annotated[
        Path | None, Option(metavar="FILE", help="Write the certificate to this file.")
    ] = None,
    timeout: SearchTimeout = None,
    as_json: JsonFlag = False,
) -> int:
    """Prove or refute one statement about real numbers."""
    from gamecert.audit.run import exit_status
    from gamecert.report.proved import prove, prove_smtlib

    is_file = goal.lower().endswith((".smt2", ".smt")) or goal == "/dev/stdin"
    if is_file and (given or using):
        raise InputError("an SMT-LIB file takes no --given and no --using")
    check_outputs(Path(goal) if is_file else None, certificate)
    if is_file:
        answer = prove_smtlib(goal, timeout=timeout)
    else:
        answer = prove(goal, given or (), using=using or (), timeout=timeout)
    if certificate and answer.certificate:
        write_certificate(answer.certificate, certificate)
    proof |= every_step and not latex
    texts = {
        key: answer.written(latex=key == "latex", every_step=every_step) or None
        for key, wanted in (("proof", proof), ("latex", latex))
        if wanted
    }
    if as_json:
        written = str(certificate) if certificate and answer.certificate else None
        print_json(answer.as_json() | {"certificate": written} | texts)
    elif latex:
        print(f"% {answer}", *filter(None, [texts["latex"]]), sep="\n")
    else:
        print(answer, *filter(None, texts.values()), sep="\n\n")
    return exit_status([answer.result])
