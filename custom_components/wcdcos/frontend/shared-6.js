import{_a as s,q as i,r as n,ua as a,ya as l}from"./shared-15.js";var c=class{constructor(t){this.host=t}#t=[];#r="";at(t){return JSON.stringify(t)!==this.#r&&([this.#r,this.#t]=[JSON.stringify(t),[]]),{...t,cursor:this.#t.at(-1)}}render(t,e=""){let o=u=>{this.#t=u,this.host.requestUpdate()},r=this.#t;return!t&&!r.length&&!e?l:a`<footer class="row">
      <span class="grow muted">${e}</span>
      <button class="round" aria-label="Previous page" ?disabled=${!r.length}
        @click=${()=>o(r.slice(0,-1))}>${s(i)}</button>
      <span class="muted">Page ${r.length+1}</span>
      <button class="round" aria-label="Next page" ?disabled=${!t||t===r.at(-1)}
        @click=${()=>t&&o([...r,t])}>${s(n)}</button>
    </footer>`}};export{c as a};
