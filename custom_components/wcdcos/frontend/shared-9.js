import{A as l,Tb as o,mb as e,qb as a,z as n}from"./shared-18.js";var c=class{constructor(t){this.host=t}#t=[];#s="";at(t){return JSON.stringify(t)!==this.#s&&([this.#s,this.#t]=[JSON.stringify(t),[]]),{...t,cursor:this.#t.at(-1)}}render(t,r=""){let i=u=>{this.#t=u,this.host.requestUpdate(),this.host.scrollIntoView({block:"start"})},s=this.#t;return!t&&!s.length?r?e`<footer class="muted">${r}</footer>`:a:e`<footer class="row">
      <span class="grow muted">${r}</span>
      <button class="round" aria-label="Previous page" ?disabled=${!s.length}
        @click=${()=>i(s.slice(0,-1))}>${o(n)}</button>
      <span class="muted">Page ${s.length+1}</span>
      <button class="round" aria-label="Next page" ?disabled=${!t||t===s.at(-1)}
        @click=${()=>t&&i([...s,t])}>${o(l)}</button>
    </footer>`}};export{c as a};
