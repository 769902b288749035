"""The long experiments of `all --full`. Each module here is found and run, in order of name.

A module has one function, `exhibits`, which yields what the report is to show:

    def exhibits(seed: int) -> Iterator[Exhibit]:        # gamecert.report.exhibit
        with new_figure() as (figure, (axes,)):          # gamecert.report.plotting
            axes.plot(rounds, regrets, **line_style(0))
        yield Exhibit(
            title="Regret against the horizon",
            caption=r"What was run, and what to see in it. $\\LaTeX$ is typeset.",
            paper="trade",
            figure=figure,
            tables=[Block("", [["T", "Regret"], ["100", "3.2"]])],  # gamecert.report.block
            claims=["trade.thm2"],
        )

Compute every number, those in the caption too, and draw all randomness from `seed`. Say whether
a value is exact or simulated. Make a figure 6 to 10 inches wide, and draw black in
`plotting.INK`, which turns light on a dark page. A module that raises is named in the report and
hides nothing else. A module whose name starts with `_` is a helper, and is not run.

Exhibits go to index.html only. To see one module's alone:

    python -m verify all --only trade.obs1 --experiment MODULE --out /tmp/report
"""
