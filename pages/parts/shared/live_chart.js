// Draws a Plotly figure into one lasting element. st.plotly_chart builds a new one for each change, and blinks.

const MS_PER_POINT = 70;
const charts = new WeakMap();

function plotly(url) {
  window.plotlyLoading ??= new Promise((resolve, reject) => {
    // Streamlit bundles a Plotly of its own, which must keep its global name.
    const before = window.Plotly;
    const onload = () => {
      const loaded = window.Plotly;
      if (before) window.Plotly = before;
      resolve(loaded);
    };
    document.head.append(Object.assign(document.createElement("script"), { src: url, onload, onerror: reject }));
  });
  return window.plotlyLoading;
}

// The part of a trace up to x = `edge`; a line ends between two points, so that it grows evenly.
function upTo(trace, edge) {
  const count = trace.x.filter((x) => x <= edge).length;
  const part = { ...trace, x: trace.x.slice(0, count), y: trace.y.slice(0, count) };
  if (trace.mode.includes("lines") && count > 0 && count < trace.x.length) {
    const share = (edge - trace.x[count - 1]) / (trace.x[count] - trace.x[count - 1]);
    part.x.push(edge);
    part.y.push(trace.y[count - 1] + share * (trace.y[count] - trace.y[count - 1]));
  }
  return part;
}

function themed(layout, element) {
  const colour = (name) => getComputedStyle(element).getPropertyValue(`--st-${name}`).trim();
  const axis = (settings) => ({ gridcolor: colour("border-color"), linecolor: colour("border-color"), ...settings });
  return {
    ...layout,
    font: { color: colour("text-color"), family: colour("font"), size: 13 },
    hoverlabel: { bgcolor: colour("secondary-background-color"), font: { color: colour("text-color") } },
    xaxis: axis(layout.xaxis),
    yaxis: axis(layout.yaxis),
  };
}

function draw(chart, Plotly) {
  const { figure, element } = chart;
  const end = Math.max(0, ...figure.data.flatMap((trace) => trace.x));
  const now = performance.now();
  // Epochs come in bursts. Reveal them at an even pace, faster the further behind we are; on arrival show all.
  const step = (Math.min(now - chart.drawn, 100) / MS_PER_POINT) * Math.max(1, (end - chart.edge) / 8);
  chart.edge = chart.edge === undefined || document.hidden ? end : Math.min(end, chart.edge + step);
  chart.drawn = now;
  const layout = themed(structuredClone(figure.layout), element);
  for (const marks of ["shapes", "annotations"]) {
    layout[marks] = (layout[marks] ?? []).filter((mark) => (mark.x ?? mark.x0) <= chart.edge);
  }
  const traces = figure.data.map((trace) => upTo(trace, chart.edge));
  chart.drawing = Plotly.react(element, traces, layout, { displayModeBar: false, responsive: true });
  clearTimeout(chart.timer);
  if (chart.edge < end) chart.timer = setTimeout(() => draw(chart, Plotly), 45);
}

export default function ({ data, parentElement }) {
  if (!charts.has(parentElement)) {
    const element = parentElement.appendChild(document.createElement("div"));
    element.className = "live-chart";
    element.style.height = `${data.figure.layout.height}px`;
    charts.set(parentElement, { element });
  }
  const chart = charts.get(parentElement);
  chart.figure = data.figure;
  plotly(data.library).then((Plotly) => {
    if (chart.closed) return;
    draw(chart, Plotly);
    chart.resizing ??= new ResizeObserver(() => chart.element.offsetWidth && Plotly.Plots.resize(chart.element));
    chart.resizing.observe(chart.element);
  });
  return () => {
    if (parentElement.isConnected) return; // see component.py
    clearTimeout(chart.timer);
    chart.resizing?.disconnect();
    chart.closed = true;
    Promise.all([window.plotlyLoading, chart.drawing]).then(([Plotly]) => setTimeout(Plotly.purge, 500, chart.element));
  };
}
