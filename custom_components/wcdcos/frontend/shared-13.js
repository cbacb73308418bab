import{Cb as m,bc as l,mb as s,rb as a,xb as i}from"./shared-18.js";function $(c,r){let e=document.createElement("dialog");e.ariaLabel=r.title;let d=async t=>{t.preventDefault();let n=Object.fromEntries(new FormData(t.target));o(!0);try{await r.submit?.(n),e.close("confirmed")}catch(f){o(!1,m(f))}},o=(t,n)=>a(s`<form class="stack" @submit=${d}>
        <h2>${r.title}</h2>
        ${r.body} ${l(n)}
        <div class="row">
          <span class="grow"></span>
          <button type="button" @click=${()=>e.close()}>${r.confirm?"Back":"Close"}</button>
          ${r.confirm&&s`<button class=${r.danger?"danger":"primary"} ?disabled=${t}>${r.confirm}</button>`}
        </div>
      </form>`,e);return o(!1),c.renderRoot.prepend(e),e.showModal(),i(),new Promise(t=>e.addEventListener("close",()=>{e.remove(),t(e.returnValue==="confirmed")}))}export{$ as a};
