from iconlab.gui.widgets.chart_view import ChartView
from iconlab.model.plots.charts import Chart, Line


def test_small_numbers_are_not_shown_in_thousandths_when_a_chart_is_drawn_again(qtbot):
    qtbot.addWidget(view := ChartView("Recall", "", lambda _: {}))
    view.show()
    for last in (0.4, 0.6):
        line = Line("", [0.2, last], [0.1, 0.3], points=True)
        view.show_chart(Chart("Recall", [line], x_label="Noise", y_label="Share"))
        qtbot.wait(20)
    assert [view._plot.getAxis(side).autoSIPrefixScale for side in ("bottom", "left")] == [1, 1]
