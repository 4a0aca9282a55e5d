"""Does to a notebook what a learner would, in one Jupyter kernel, and prints what the cells print.

usage: learner.py NOTEBOOK FOLDER STEP...

    all            run every cell
    run TEXT       run the first cell that holds TEXT
    edit OLD NEW   in the first cell that holds OLD, put NEW in its place, and run it
    type CODE      run CODE in a new cell
    mark NAME      print "== NAME", for the test to find its place by
"""
import sys

import nbformat
from nbclient import NotebookClient

path, folder, *steps = sys.argv[1:]
notebook = nbformat.read(path, as_version=4)
nbformat.validate(notebook)
client = NotebookClient(notebook, timeout=900, allow_errors=True,
                        resources={"metadata": {"path": folder}})


def find(text):
    return next(index for index, cell in enumerate(notebook.cells)
                if cell.cell_type == "code" and text in cell.source)


def run(index):
    for output in client.execute_cell(notebook.cells[index], index).get("outputs", []):
        if output.output_type == "stream":
            print(output.text.replace("\r", ""), end="")
        elif output.output_type == "error":
            print("Python failed:", output.ename, output.evalue)
        else:
            print("shown:", *sorted(output.data))


with client.setup_kernel():
    while steps:
        step = steps.pop(0)
        if step == "all":
            for index in range(len(notebook.cells)):
                run(index)
        elif step == "run":
            run(find(steps.pop(0)))
        elif step == "edit":
            old, new = steps.pop(0), steps.pop(0)
            index = find(old)
            notebook.cells[index].source = notebook.cells[index].source.replace(old, new)
            run(index)
        elif step == "type":
            notebook.cells.append(nbformat.v4.new_code_cell(steps.pop(0)))
            run(len(notebook.cells) - 1)
        elif step == "mark":
            print("==", steps.pop(0))
        else:
            sys.exit(f"{step} is not a step")
