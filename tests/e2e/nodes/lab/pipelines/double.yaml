inputs:
  n: {selector: {number: {}}}
steps:
  twice:
    python: 2 * n
    with: {n: "{{ inputs.n }}"}
    on: gpu
result: "{{ steps.twice }}"
