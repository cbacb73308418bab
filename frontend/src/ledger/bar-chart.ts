import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Legend,
  LinearScale,
  Tooltip,
} from "chart.js";
import { css, html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { View } from "../shared/view";

Chart.register(BarController, BarElement, CategoryScale, LinearScale, Legend, Tooltip);

export interface Bars {
  title: string;
  labels: string[];
  /** `colour` names a variable of the theme. */
  series: { name: string; colour: string; values: number[] }[];
  format(value: number): string;
  open(label: number, series: number): void;
}

@customElement("wcdcos-bar-chart")
export class BarChart extends View {
  @property({ attribute: false }) bars!: Bars;
  #chart: Chart | undefined;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#chart?.destroy();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  /** The table inside the canvas is what a screen reader gets. */
  override render() {
    const { title, labels, series, format, open } = this.bars;
    return html`<div><canvas><table aria-label=${title}>
      ${labels.map(
        (label, index) =>
          html`<tr><th>${label}</th>${series.map(({ name, values }, at) => html`<td><button @click=${() => open(index, at)}>${name} ${format(values[index] ?? 0)}</button></td>`)}</tr>`,
      )}
    </table></canvas></div>`;
  }

  override updated(): void {
    const { labels, series, format, open } = this.bars;
    const style = getComputedStyle(this);
    const theme = (name: string) => style.getPropertyValue(name);
    const color = theme("--secondary-text-color");
    Chart.defaults.font.family = style.fontFamily;
    const names = { grid: { display: false }, ticks: { color } };
    const amounts = {
      grid: { color: theme("--divider-color") },
      border: { display: false },
      ticks: {
        color,
        maxTicksLimit: 5,
        callback: (value: string | number) => format(Number(value)),
      },
    };
    this.#chart?.destroy();
    this.#chart = new Chart(this.renderRoot.querySelector("canvas") as HTMLCanvasElement, {
      type: "bar",
      data: {
        labels,
        datasets: series.map(({ name, colour, values }) => ({
          label: name,
          data: values,
          backgroundColor: theme(colour),
          borderRadius: 4,
          maxBarThickness: 40,
        })),
      },
      options: {
        animation: false,
        maintainAspectRatio: false,
        scales: { x: names, y: amounts },
        // Opening another page destroys the chart, which is still handling the click.
        onClick: (_, [bar]) => bar && setTimeout(() => open(bar.index, bar.datasetIndex)),
        onHover: (_, bars, { canvas }) => {
          canvas.style.cursor = bars.length ? "pointer" : "";
        },
        plugins: {
          legend: {
            display: series.length > 1,
            position: "bottom",
            labels: { color, boxWidth: 12 },
          },
          tooltip: {
            callbacks: { label: ({ dataset, raw }) => `${dataset.label}: ${format(Number(raw))}` },
          },
        },
      },
    });
  }

  static override styles = css`
    div { position: relative; height: 240px; }
  `;
}
