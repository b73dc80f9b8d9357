"""`livemaze calibrate`"""

from pathlib import Path
from typing import Annotated

import typer

from livemaze.cli import report
from livemaze.cli.options import BOARD_SIDES, USUAL_BOARD, ForceOption, parse_size
from livemaze.errors import InputError


def calibrate(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="Pictures or videos of the board; with none, a camera."),
    ] = None,
    board: Annotated[
        str, typer.Option(metavar="ACROSSxDOWN", help="Inner corners: one fewer than the squares.")
    ] = USUAL_BOARD,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The profile.")] = Path(
        "lens.json"
    ),
    camera: Annotated[
        str | None, typer.Option("--camera", metavar="CAMERA", help="An index, a name or a stream's URL.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Measure a wide-angle lens from views of a chessboard, for --lens.

    \b
    Examples:
      livemaze print --shape chessboard -o board.pdf
      livemaze calibrate views/*.jpg --board 9x6 -o lens.json
      livemaze calibrate --camera 0
    """
    from livemaze.lens.calibration import fit_lens
    from livemaze.media.lens_file import lens_json
    from livemaze.media.outputs import check_output, file_ids, write_whole
    from livemaze.workflows.calibration import views_from_camera, views_in_files

    corners = parse_size(board, "--board", BOARD_SIDES)
    if files and camera:
        raise InputError("give files or --camera, not both")
    check_output(output, force=force, inputs=file_ids(files or ()))
    if files:
        views, all_read = views_in_files(files, corners, report.say)
    else:
        views, all_read = views_from_camera(camera, corners, report.say), True

    fit = fit_lens(views)
    write_whole(output, lens_json(fit.lens, fit.error_px).encode(), force=force)
    report.say(
        f"Wrote {output} from {fit.view_count} views of {views.size_wh[0]} x {views.size_wh[1]}: "
        f"focal length {fit.lens.camera_matrix[0, 0]:.1f} px, reprojection error {fit.error_px:.2f} px"
    )
    if bare := views.bare_zones():
        report.say(f"For a better profile, add views with the board at the {', '.join(bare)} of the picture")
    if not all_read:
        raise typer.Exit(report.BAD_INPUT)
