from pathlib import Path


def test_the_demo_leaves_a_changed_site_and_its_wrapper_alone(run):
    run("demo")
    run("demo")
    Path("corpora/bookshop/0001.html").write_text("<p>A page of my own")
    assert "NEW-FOLDER" in run("demo", status=1).stderr
    assert [path.name for path in Path("wrappers/bookshop").glob("v*")] == ["v0001.yaml"]
