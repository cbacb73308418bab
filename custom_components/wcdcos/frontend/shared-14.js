import{Ba as s,Ga as a,Qa as i,pb as m}from"./shared-17.js";function p(l,r){let e=document.createElement("dialog");e.ariaLabel=r.title;let c=async t=>{t.preventDefault();let n=Object.fromEntries(new FormData(t.target));o(!0);try{await r.submit?.(n),e.close("confirmed")}catch(d){o(!1,i(d))}},o=(t,n)=>a(s`<form class="stack" @submit=${c}>
        <h2>${r.title}</h2>
        ${r.body} ${m(n)}
        <div class="row">
          <span class="grow"></span>
          <button type="button" @click=${()=>e.close()}>${r.confirm?"Back":"Close"}</button>
          ${r.confirm&&s`<button class=${r.danger?"danger":"primary"} ?disabled=${t}>${r.confirm}</button>`}
        </div>
      </form>`,e);return o(!1),l.renderRoot.prepend(e),e.showModal(),new Promise(t=>e.addEventListener("close",()=>{e.remove(),t(e.returnValue==="confirmed")}))}export{p as a};
